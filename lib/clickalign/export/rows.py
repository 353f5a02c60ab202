"""A run's labelled queries in the one shape that every writer takes."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappush, heappushpop
from typing import NamedTuple

import pyarrow.compute as pc

from clickalign.inspect.finished import FinishedRun, Row
from clickalign.model.example import LOOKALIKE, UNNAMED, Slot
from clickalign.text.privacy import Privacy

# Rasa makes one regular expression of each lookup table.
MAX_LOOKUP_NAMES = 10_000


class Labelled(NamedTuple):
    query: str
    words: list[str]
    slots: list[Slot]
    spans: list[tuple[int, int]]
    """Where each slot starts and ends in `query`."""
    implicit: list[str] | None
    """None where the clicks do not say what the query asks for. Empty where it asks for nothing."""
    origin: str


def training_examples(run: FinishedRun) -> Iterator[Labelled]:
    """What the model learned from, composed examples included. Queries with names that no one found are left out."""
    for row in run.rows("examples", "examples", ~pc.field("origin").isin([LOOKALIKE, UNNAMED])):
        yield _of_words(row["text"].split(" "), _slots(row), row["implicit"], row["origin"])


def logged_queries(run: FinishedRun, held_out: bool) -> Iterator[Labelled]:
    """One side of the slot set, as typed. A query with a private word is given as its masked words."""
    wanted = pc.field("not_in_slots").is_null() & (pc.field("held_out") == held_out)
    privacy = Privacy(public) if (public := run.public_words()) else None
    for row in run.rows("label", "queries", wanted, ["query", "text", "slots", "asked"]):
        words, implicit = row["text"].split(" "), row["asked"] and [row["asked"]["relation"]]
        if privacy and (masked := privacy.masked(words)) != words:
            yield _of_words(masked, _slots(row), implicit, "mined")
        else:
            spans = [(slot["start"], slot["end"]) for slot in row["slots"]]
            yield Labelled(row["query"], words, _slots(row), spans, implicit, "mined")


def _of_words(words: list[str], slots: list[Slot], implicit: list[str] | None, origin: str) -> Labelled:
    spans = [
        (len(" ".join(words[:first])) + bool(first), len(" ".join(words[:last]))) for first, last, _ in slots
    ]
    return Labelled(" ".join(words), words, slots, spans, implicit, origin)


def lookup_tables(run: FinishedRun) -> dict[str, list[str]]:
    """Each relation's best-known names."""
    best: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for row in run.rows("build", "gazetteer", columns=["relation", "text", "weight"]):
        names = best[row["relation"]]
        (heappush if len(names) < MAX_LOOKUP_NAMES else heappushpop)(names, (row["weight"], row["text"]))
    return {relation: sorted({text for _, text in best[relation]}) for relation in sorted(best)}


def _slots(row: Row) -> list[Slot]:
    return [Slot(slot["first"], slot["last"], slot["slot"]) for slot in row["slots"]]
