"""Fitting the rewrite's weights on held-out clicks, and what it gains there over a plain search."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from clickalign.model.documents import Documents
from clickalign.model.reading import Reading
from clickalign.model.search_facts import DEFAULT_WEIGHTS
from clickalign.pipeline.learn.weights import Choices, Vector, fit_weights, scores_out_of_fold
from clickalign.search.clauses import Boost, Search
from clickalign.search.demands import is_clearly_stated
from clickalign.search.embedded import EmbeddedIndex

PAGE, CANDIDATES_PER_SEARCH = 10, 30
# The weights are fitted as log-odds, of which a point of an engine's text score is about this much.
TEXT_ODDS = 0.3
# The text keeps some weight, so that results which the model has never seen can still be found.
LEAST_TEXT_ODDS = 0.05
# A relation is dependable when this share of the clicks on this many queries went to the stated value.
DEPENDABLE_SHARE, DEPENDABLE_QUERIES = 0.97, 30


def search_weights(
    index: EmbeddedIndex, searches: Sequence[Search], clicks: Sequence[dict[int, float]]
) -> tuple[dict[str, float], dict[str, Any]]:
    """The weights, with 1 for the text, and the nDCG of both searches. No query is scored by weights fitted on it."""
    shape = len(searches), 3 * CANDIDATES_PER_SEARCH
    choices = Choices(
        np.zeros((*shape, len(DEFAULT_WEIGHTS)), np.float32), np.zeros(shape), np.zeros(shape, bool)
    )
    plain_gains = []
    for row, (search, clicked) in enumerate(zip(searches, clicks, strict=True)):
        plain = index.scores([Boost("text", "words", search.query)], CANDIDATES_PER_SEARCH)
        plain_gains.append(_ndcg([clicked.get(document, 0.0) for document in plain], clicked))
        by_signal = {
            name: [boost for boost in search.boosts if boost.signal == name] for name in DEFAULT_WEIGHTS
        }
        found = [index.scores(boosts, CANDIDATES_PER_SEARCH) for boosts in (by_signal["text"], search.boosts)]
        candidates = sorted({*plain, *found[0], *found[1]})
        for column, boosts in enumerate(by_signal.values()):
            if boosts and candidates:
                scores = index.scores(boosts, len(candidates), candidates)
                choices.signals[row, : len(candidates), column] = [scores[each] for each in candidates]
        choices.clicked[row, : len(candidates)] = [clicked.get(each, 0.0) for each in candidates]
        choices.present[row, : len(candidates)] = True

    defaults = TEXT_ODDS * np.array(list(DEFAULT_WEIGHTS.values()))
    least = LEAST_TEXT_ODDS * np.array([name == "text" for name in DEFAULT_WEIGHTS])
    odds = dict(zip(DEFAULT_WEIGHTS, fit_weights(choices, defaults, least).tolist(), strict=True))
    order = np.argsort(-scores_out_of_fold(choices, defaults, least), axis=1, kind="stable")
    gains = [
        _ndcg(shares[best], clicked)
        for shares, best, clicked in zip(choices.clicked, order, clicks, strict=True)
    ]
    figures = {"queries": len(searches), "plain": _percent(plain_gains), "rewritten": _percent(gains)}
    return {name: round(weight / odds["text"], 2) for name, weight in odds.items()}, figures


def _ndcg(found: Sequence[float] | Vector, clicked: dict[int, float]) -> float:
    def gain(shares: Sequence[float] | Vector) -> float:
        return float(sum(share / np.log2(rank + 2) for rank, share in enumerate(shares[:PAGE])))

    return gain(found) / gain(sorted(clicked.values(), reverse=True))


def _percent(gains: Sequence[float]) -> float | None:
    return round(100 * sum(gains) / len(gains), 1) if gains else None


def dependable_relations(
    readings: Sequence[Reading], clicks: Sequence[dict[int, float]], documents: Documents
) -> list[str]:
    agreement = defaultdict(list)
    for reading, clicked in zip(readings, clicks, strict=True):
        for slot in reading.parse["slots"]:
            if (
                is_clearly_stated(slot, reading)
                and (having := documents.having(slot["slot"], [slot["value"]])) is not None
            ):
                agreement[slot["slot"]].append(
                    sum(share for document, share in clicked.items() if having[document])
                )
    return sorted(
        relation
        for relation, shares in agreement.items()
        if len(shares) >= DEPENDABLE_QUERIES and np.mean(shares) >= DEPENDABLE_SHARE
    )
