"""A model's parses against labelled queries."""

from collections.abc import Collection, Sequence
from typing import Any

from clickalign.formats.labelled import LabelledQuery
from clickalign.inspect.evaluate.scores import Labels, by_name, micro, tallies
from clickalign.model.parser import Parse


def as_parse(query: LabelledQuery) -> Parse:
    slots = [{"slot": slot.slot, "start": slot.start, "end": slot.end} for slot in query.slots]
    return {
        "query": query.query,
        "slots": slots,
        "explicit": sorted(query.explicit),
        "implicit": sorted(query.implicit),
    }


def score_parses(
    gold: Sequence[Parse], parses: Sequence[Parse], main_slots: Collection[str]
) -> dict[str, Any]:
    """For each measure: micro scores, scores by label, and each query's tally.

    A measure is left out when the gold has nothing for it; relations need implicit labels too.
    """

    def relations(parse: Parse) -> Labels:
        return {(f"{kind}/{name}",) for kind in ("explicit", "implicit") for name in parse[kind]}

    def slots(parse: Parse) -> Labels:
        return {(slot["slot"], slot["start"], slot["end"]) for slot in parse["slots"]}

    measures = {"slots": slots, "main_slots": lambda parse: {s for s in slots(parse) if s[0] in main_slots}}
    if any(parse["implicit"] for parse in gold):
        measures["relations"] = relations
    results = {}
    for name, labels_of in measures.items():
        expected, found = list(map(labels_of, gold)), list(map(labels_of, parses))
        if any(expected):
            per_query = tallies(expected, found)
            results[name] = {
                "micro": micro(per_query),
                "labels": by_name(expected, found),
                "queries": per_query,
            }
    return results
