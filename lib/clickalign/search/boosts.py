"""What ranks a result higher. Each boost belongs to a signal, whose weight a run fits on its held-out clicks."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log
from typing import Any

from clickalign.model.likely import Forecast, Forecaster
from clickalign.model.parser import Parser
from clickalign.model.reading import Reading
from clickalign.search.clauses import Boost
from clickalign.text.tokens import words_of

MOST_PAIRS, MOST_SLOTS, MOST_QUANTITIES = 8, 8, 4
LEAST_LIKELY_VALUE = 0.1
# The least likely of the listed results still gets this much, in log-odds, over those not listed.
LISTED = 0.5


def text_boosts(pieces: Sequence[tuple[int, str]], reading: Reading, parser: Parser) -> Iterator[Boost]:
    """`pieces` are the places and spellings of the words that are searched for."""
    text, words, stop_words = " ".join(piece for _, piece in pieces), reading.words, parser.speech.stop_words
    yield Boost("text", "words", text)
    yield Boost("values", "words in values", text)
    if typed := [word for word in reading.typed[: len(pieces)] if word not in words]:
        yield Boost("as typed", "words", " ".join(typed))
    for (at, first), (following, second) in pairwise(pieces[: MOST_PAIRS + 1]):
        if following == at + 1 and words[at] not in stop_words and words[following] not in stop_words:
            yield Boost("pairs", "phrase", f"{first} {second}")
    learned, overruled = parser.search.synonyms, parser.linker.rules.words
    if synonyms := [
        learned[words[at]] for at, _ in pieces if words[at] in learned and words[at] not in overruled
    ]:
        yield Boost("synonyms", "words", " ".join(synonyms))


def value_boosts(slots: Sequence[dict[str, Any]], reading: Reading, parser: Parser) -> Iterator[Boost]:
    for slot in slots[:MOST_SLOTS]:
        if slot["value"] is None:
            continue
        if slot["slot"] == parser.domain["center"]["name"]:
            yield Boost("slots", "entity", slot["entity"], slot["score"])
        elif parser.domain["relations"].get(slot["slot"], {}).get("kind") == "name":
            yield Boost("slots", "value", slot["value"], slot["score"], slot["slot"])
        if set(words_of(slot["value"])).isdisjoint(reading.words):
            yield Boost("synonyms", "phrase", slot["value"])
    for quantity in reading.quantities[:MOST_QUANTITIES]:
        for spelling, _ in parser.quantities.spellings(quantity)[:2]:
            yield Boost("quantities", "phrase", spelling)


def likely_boosts(
    forecast: Forecast, likely: dict[str, list[dict[str, Any]]], forecaster: Forecaster
) -> Iterator[Boost]:
    for relation, values in likely.items():
        if relation != forecaster.center:
            for value in values:
                if value["score"] >= LEAST_LIKELY_VALUE:
                    yield Boost("likely values", "value", value["value"], value["score"], relation)
    rest = max(1 - sum(forecast.clicked.values()), 1e-6)
    shares = {document: rest * share for document, share in forecast.ranked.items()}
    for document, share in forecast.clicked.items():
        shares[document] = shares.get(document, 0.0) + share
    least = min(shares.values(), default=1.0)
    for document in sorted(shares, key=shares.__getitem__, reverse=True):
        yield Boost(
            "likely results",
            "entity",
            forecaster.documents.entity(document),
            LISTED + log(shares[document] / least),
        )
