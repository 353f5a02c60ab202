"""Where a model's parses differ from the labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from clickalign.model.parser import Parse

NONE = "(none)"
SHOWN_ERRORS = 15


class Confusion(NamedTuple):
    """`counts` is by the label given and the label found."""

    labels: list[str]
    counts: Counter[tuple[str, str]]

    @staticmethod
    def of(pairs: Iterator[tuple[str, str]]) -> Confusion:
        counts = Counter(pairs)
        sizes: Counter[str] = Counter()
        for (given, found), times in counts.items():
            sizes.update({found: 0} | {given: times})
        return Confusion(sorted(sizes, key=lambda label: (label == NONE, -sizes[label], label)), counts)

    def share(self, given: str, found: str) -> float:
        return self.counts[given, found] / max(1, sum(self.counts[given, label] for label in self.labels))


def mistakes_in(gold: Sequence[Parse], parses: Sequence[Parse], measures: Sequence[str]) -> dict[str, Any]:
    """Only what the set's measures score counts as a mistake."""
    pairs, confusions = list(zip(gold, parses, strict=True)), {}
    checks = {"slots": ("Slots", _slot_pairs), "top_relation": ("Implicit relations", _implicit_pairs)}
    scored = [check for measure, check in checks.items() if measure in measures]
    for title, labels_of in scored:
        confusions[title] = Confusion.of(labels for pair in pairs for labels in labels_of(*pair))
    wrong = [pair for pair in pairs if any(a != b for _, labels_of in scored for a, b in labels_of(*pair))]
    # Evenly spaced, since a file is often sorted.
    shown = wrong[:: max(1, len(wrong) // SHOWN_ERRORS)][:SHOWN_ERRORS]
    return {"confusions": confusions, "wrong": len(wrong), "errors": shown}


def _slot_pairs(gold: Parse, parse: Parse) -> list[tuple[str, str]]:
    """A slot with other bounds counts as one missed and one made up."""
    if gold["slots"] is None:
        return []
    given, found = ({(s["start"], s["end"]): s["slot"] for s in side["slots"]} for side in (gold, parse))
    return [(given.get(place, NONE), found.get(place, NONE)) for place in given | found]


def _implicit_pairs(gold: Parse, parse: Parse) -> list[tuple[str, str]]:
    given, found = set(gold["implicit"]), set(parse["implicit"])
    right = [(label, label) for label in given & found]
    if given == found:
        return right or [(NONE, NONE)]
    return right + [(a, b) for a in given - found or [NONE] for b in found - given or [NONE]]
