"""A model's parses against labelled queries."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from typing import Any

from clickalign.formats.labelled import LabelledQuery
from clickalign.inspect.evaluate.scores import Labels, by_name, measured, share, tallies
from clickalign.model.parser import Parse
from clickalign.text.tokens import normalise


def as_parse(query: LabelledQuery) -> Parse:
    """`slots` is None where the file gives only what the query asks for."""
    return {
        "query": query.query,
        "slots": [asdict(slot) for slot in query.slots] if query.has_slots else None,
        "explicit": sorted(query.explicit),
        "implicit": sorted(query.implicit),
    }


def score_parses(
    gold: Sequence[Parse], parses: Sequence[Parse], main_slots: Collection[str]
) -> dict[str, Any]:
    """For each measure: micro scores with their interval, scores by label, and each query's tally.

    A measure is left out when the gold has nothing for it; relations need implicit labels too.
    """
    pairs = list(zip(gold, parses, strict=True))
    spanned = [(given, found) for given, found in pairs if given["slots"] is not None]

    def both(labels_of: Callable[[Parse], Labels], chosen: Sequence[tuple[Parse, Parse]]) -> list[Any]:
        return [(labels_of(given), labels_of(found)) for given, found in chosen]

    labels = {
        "slots": both(_spans, spanned),
        "main_slots": both(lambda parse: {span for span in _spans(parse) if span[0] in main_slots}, spanned),
        "values": [_values(*pair) for pair in spanned],
    }
    asking = [(given["implicit"], found["implicit"]) for given, found in pairs if given["implicit"]]
    if asking:
        labels["relations"] = both(
            _relations, [p for p in pairs if p[0]["slots"] is not None or p[0]["explicit"]]
        )
    results = {}
    for name, sides in labels.items():
        expected, found = [side[0] for side in sides], [side[1] for side in sides]
        if any(expected):
            results[name] = measured(tallies(expected, found)) | {"labels": by_name(expected, found)}
    if asking:
        right = [share(top_relation(scores) in given) for given, scores in asking]
        results["top_relation"] = measured(right) | {"labels": {}}
    return results


def top_relation(implicit: Any) -> str | None:
    """Of a parse's scores by relation, or of a list that has the best first."""
    return (
        max(implicit, key=implicit.__getitem__, default=None)
        if isinstance(implicit, dict)
        else next(iter(implicit), None)
    )


def _spans(parse: Parse) -> Labels:
    return {(slot["slot"], slot["start"], slot["end"]) for slot in parse["slots"]}


def _relations(parse: Parse) -> Labels:
    return {(f"{kind}/{name}",) for kind in ("explicit", "implicit") for name in parse[kind]}


def _values(gold: Parse, parse: Parse) -> tuple[Labels, Labels]:
    """Each slot with its value, wherever its words end. A link is passed over where the gold states none."""
    stated = [slot for slot in gold["slots"] if slot.get("value") or slot.get("entity")]
    unstated = [slot for slot in gold["slots"] if slot not in stated]
    expected = {(slot["slot"], slot.get("entity") or normalise(slot["value"])) for slot in stated}
    found = set()
    for slot in parse["slots"]:
        if slot.get("value") and not any(
            s["start"] < slot["end"] and slot["start"] < s["end"] for s in unstated
        ):
            names = [normalise(slot["value"]), slot.get("entity"), normalise(slot.get("entity") or "")]
            labels = [(slot["slot"], name) for name in names]
            found.add(next((label for label in labels if label in expected), labels[0]))
    return expected, found
