"""Precision, recall and F1 over sets of labels, one set for each query."""

from collections import Counter
from collections.abc import Hashable, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Labels = AbstractSet[tuple[Hashable, ...]]
"""Each label is a tuple that starts with its name."""
RESAMPLES = 2_000
NORMAL_95 = 1.96


class Tally(NamedTuple):
    right: float
    predicted: float
    gold: float

    def scores(self) -> dict[str, float]:
        """In percent."""
        return {
            "precision": 100 * self.right / max(self.predicted, 1),
            "recall": 100 * self.right / max(self.gold, 1),
            "f1": 200 * self.right / max(self.predicted + self.gold, 1),
            "support": self.gold,
        }


def tallies(gold: Sequence[Labels], predicted: Sequence[Labels]) -> list[Tally]:
    return [Tally(len(g & p), len(p), len(g)) for g, p in zip(gold, predicted, strict=True)]


def micro(per_query: Sequence[Tally]) -> dict[str, float]:
    return Tally(*np.array(per_query).reshape(-1, 3).sum(axis=0).tolist()).scores()


def by_name(gold: Sequence[Labels], predicted: Sequence[Labels]) -> dict[str, dict[str, float]]:
    right = [g & p for g, p in zip(gold, predicted, strict=True)]
    counts = [
        Counter(str(label[0]) for labels in side for label in labels) for side in (right, predicted, gold)
    ]
    return {
        name: Tally(*(count[name] for count in counts)).scores() for name in sorted(counts[1] | counts[2])
    }


def share(right: float, of: float = 1) -> Tally:
    """A tally whose F1 is the plain share, so that shares get their intervals as F1 does."""
    return Tally(right, of, of)


def measured(per_query: Sequence[Tally]) -> dict[str, Any]:
    """A measure: its scores, the 95% interval of its F1, and each query's tally."""
    _, low, high = bootstrap_difference(np.zeros((len(per_query), 3)), per_query)
    # Resampling finds no doubt in a few queries that are all right or all wrong. Wilson's bound does.
    doubt = 100 * NORMAL_95**2 / (len(per_query) + NORMAL_95**2)
    low, high = min(low, 100 - doubt), max(high, doubt)
    return {"micro": micro(per_query), "interval": [low, high], "queries": list(per_query)}


def bootstrap_difference(before: ArrayLike, after: ArrayLike, seed: int = 0) -> tuple[float, float, float]:
    """The gain in F1 and its 95% interval, from resampling the queries of two systems' tallies together."""
    # Queries with equal tallies are drawn as one, so a large set costs no more than a small one.
    kinds, sizes = np.unique(np.hstack([before, after]).astype(float), axis=0, return_counts=True)

    def gain(times: NDArray[Any]) -> NDArray[Any]:
        right, predicted, gold = np.moveaxis(times @ np.array(np.hsplit(kinds, 2)), -1, 0)
        f1 = 200 * right / np.maximum(predicted + gold, 1)
        return f1[1] - f1[0]

    draws = np.random.default_rng(seed).multinomial(sizes.sum(), sizes / sizes.sum(), RESAMPLES)
    low, high = np.percentile(gain(draws), [2.5, 97.5])
    return float(gain(sizes)), float(low), float(high)
