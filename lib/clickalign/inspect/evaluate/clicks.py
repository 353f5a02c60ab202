"""A model's parses against what people clicked."""

from collections.abc import Mapping, Sequence
from typing import Any

from clickalign.inspect.evaluate.scores import measured, share
from clickalign.inspect.evaluate.understanding import Understanding
from clickalign.model.link_index import literal_target
from clickalign.model.parser import Parse, Parser

# A result with fewer clicks, as a share of those of the query's most clicked one, is a stray.
MIN_SHARE_OF_TOP = 0.25
MAX_CLICKED = 30


def clicked_query(query: str, clicks: Mapping[str, float]) -> Parse:
    """The gold for a query, from its clicks by entity."""
    ranked = sorted(clicks, key=lambda entity: (-clicks[entity], entity))[:MAX_CLICKED]
    return {
        "query": query,
        "clicked": [e for e in ranked if clicks[e] >= MIN_SHARE_OF_TOP * clicks[ranked[0]]],
    }


def score_clicks(
    gold: Sequence[Parse], parses: Sequence[Parse], parser: Parser, firsts: Sequence[str | None] | None = None
) -> dict[str, Any]:
    """Each measure is a share of all the queries. `firsts` are first likely results in place of the parses' own.

    Links are right when one clicked result has them all. A click on a neighbour's page, such as a director's,
    stands for its central entities.
    """
    centers, center = parser.links.centers, parser.domain["center"]["name"]
    firsts = firsts or [first_likely(parse, center) for parse in parses]
    right, wrong, likely = [], [], []
    for given, parse, first in zip(gold, parses, firsts, strict=True):
        clicked = frozenset[int]().union(*(centers[entity] for entity in given["clicked"]))
        targets = [s["entity"] or literal_target(s["slot"], s["value"]) for s in parse["slots"] if s["value"]]
        agree = bool(targets and clicked.intersection(*(centers[target] for target in targets)))
        right.append(share(agree))
        wrong.append(share(bool(targets) and not agree))
        likely.append(share(first is not None and not clicked.isdisjoint(centers[first])))
    agreement = {
        "links_right": measured(right),
        "links_wrong": measured(wrong),
        "likely_right": measured(likely),
    }
    return agreement | Understanding(parser).measures(parses, [1] * len(parses))


def first_likely(parse: Parse, center: str) -> str | None:
    """Where the parse predicts none, the central entity that it links."""
    linked = [slot for slot in parse["slots"] if slot["slot"] == center]
    return next((each["entity"] for each in [*parse.get("likely", {}).get(center, ()), *linked]), None)
