"""The report as one page, with no script and no outside resource."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from clickalign.inspect.evaluate.view import TITLES
from clickalign.inspect.report.relations import ENOUGH_QUERIES
from clickalign.text.privacy import STAND_IN, Privacy

HIDDEN = "•••"


class Step(NamedTuple):
    """One bar of the funnel: what it keeps, and what it drops by reason."""

    title: str
    kept: dict[str, int]
    dropped: dict[str, int]


def funnel(records: Mapping[str, Any], kept: str) -> list[Step]:
    def step(title: str, stage: str, name: str) -> Step:
        counts = dict(sorted(records[stage]["counts"][name].items(), key=lambda item: -item[1]))
        return Step(title, {kept: counts.pop(kept, 0)}, counts)

    pages = records["mine"]["counts"]["pages"]
    reached = pages["joined to an entity"]
    examples = step("Training examples", "examples", "examples")
    return [
        step("Names in the catalog", "build", "names"),
        step("Rows of the click log", "clicks", "clicks"),
        Step("Clicked pages", {"reach an entity": reached}, {"reach no entity": pages["clicked"] - reached}),
        *[step(f"Queries for the {name} set", "label", name) for name in ("explicit", "slots", "implicit")],
        Step(examples.title, examples.dropped, {}),
    ]


def render(privacy: Privacy, **content: Any) -> str:
    """The page masks the logged words that it is given, and shows each masked one as dots."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = "{:,}".format
    environment.filters["public"] = privacy.masked_text
    environment.filters["tenths"] = "{:.1f}".format
    page = environment.get_template("page.html").render(
        content, pieces=_pieces, enough=ENOUGH_QUERIES, titles=TITLES
    )
    return page.replace(STAND_IN, HIDDEN)


def _pieces(query: str, slots: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, str | None]]:
    """The query cut at its slots: each piece, and its label if it is a slot."""
    done = 0
    for slot in sorted(slots, key=lambda slot: slot["start"]):
        if slot["start"] >= done:
            yield query[done : slot["start"]], None
            yield query[slot["start"] : slot["end"]], slot["slot"]
            done = slot["end"]
    yield query[done:], None
