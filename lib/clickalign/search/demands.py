"""What a query clearly demands, and which of its demands the catalog can meet together."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from clickalign.model.documents import Mask
from clickalign.model.likely import Forecaster
from clickalign.model.parser import Parser
from clickalign.model.reading import Reading
from clickalign.search.clauses import Filter
from clickalign.text.stems import terms_of

NEARLY_SURE = 0.9
LONGEST_NEGATION = 2


class Demand(NamedTuple):
    filter: Filter
    spent: range
    """The words that only state the demand, and are not searched for."""


def bounds(reading: Reading) -> Iterator[Demand]:
    for quantity in reading.quantities:
        if quantity.bounded and quantity.relation:
            yield Demand(
                Filter(quantity.relation, (), quantity.min, quantity.max), reading.words_in(quantity)
            )


def exclusions(reading: Reading, parser: Parser, spent: set[int]) -> Iterator[Demand]:
    """A negation excludes the values that follow it, or else the next word."""
    words, facts = reading.words, parser.search
    if facts.negation_ends.isdisjoint(words):
        return
    slots = {
        slot.first: (slot, linked) for slot, linked in zip(reading.slots, reading.parse["slots"], strict=True)
    }
    in_names = {
        at for slot, linked in slots.values() if linked["value"] for at in range(slot.first, slot.last)
    }
    for end in range(1, len(words)):
        starts = range(max(0, end - LONGEST_NEGATION), end)
        start = next((at for at in starts if " ".join(words[at:end]) in facts.negations), None)
        if (
            start is None
            or {end - 1} & (in_names | spent)
            or " ".join(words[end - 1 : end + 1]) in facts.negated_in_names
        ):
            continue
        at = end
        while True:
            while at < len(words) and at not in slots and words[at] in parser.speech.stop_words:
                at += 1
            if at in slots and (linked := slots[at][1])["value"]:
                excluded, at = Filter(linked["slot"], (linked["value"],), negated=True), slots[at][0].last
            elif at < len(words) and at not in spent and words[at].isalpha():
                excluded, at = Filter(None, (words[at],), negated=True), at + 1
            else:
                break
            yield Demand(excluded, range(start, at))
            if at == len(words) or words[at] not in facts.alternatives:
                break


def is_clearly_stated(slot: dict[str, Any], reading: Reading) -> bool:
    confidence = reading.parse["explicit"].get(slot["slot"], 0.0)
    return bool(slot["value"]) and min(slot["score"], confidence) >= NEARLY_SURE


def sure_values(reading: Reading, slots: list[dict[str, Any]], dependable: list[str]) -> Iterator[Demand]:
    """Several values of one relation are alternatives: "front door paint" is no door that is also a paint."""
    for relation in dependable:
        stated = [slot for slot in slots if slot["slot"] == relation]
        if stated and all(is_clearly_stated(slot, reading) for slot in stated):
            yield Demand(Filter(relation, tuple(dict.fromkeys(slot["value"] for slot in stated))), range(0))


def relaxed(
    filters: list[Filter], forecaster: Forecaster | None
) -> tuple[list[Filter], list[Filter], Mask | None]:
    """The filters that leave some document, earlier ones first; the others; and the documents that are left."""
    kept, dropped, allowed = [], [], None
    for each in filters:
        passing = _passing(each, forecaster) if forecaster else None
        narrowed = allowed if passing is None else passing if allowed is None else allowed & passing
        if narrowed is not None and not narrowed.any():
            dropped.append(each)
            continue
        kept.append(each)
        # A word's postings include the documents that only its clicks went to, which an exclusion lets pass.
        if each.relation is not None:
            allowed = narrowed
    return kept, dropped, allowed


def _passing(demand: Filter, forecaster: Forecaster) -> Mask | None:
    documents, ranker = forecaster.documents, forecaster.ranker
    if demand.relation is None:
        passing = np.ones(len(documents), dtype=bool)
        passing[
            ranker.arrays["document"][ranker.postings(terms_of(demand.values, ranker.language)[0][0])]
        ] = False
        return passing
    if not demand.values:
        return documents.within(demand.relation, demand.min, demand.max)
    having = documents.having(demand.relation, demand.values)
    return ~having if demand.negated and having is not None else having
