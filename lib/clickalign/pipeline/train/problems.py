"""A multi-label training set as one small binary problem for each label."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


class Row(NamedTuple):
    features: Sequence[str]
    labels: Collection[str]
    weight: float


class Matrix(NamedTuple):
    features: list[str]
    labels: list[str]
    present: sparse.csr_array
    positive: sparse.csc_array
    weights: NDArray[np.float64]


class Problem(NamedTuple):
    columns: NDArray[np.int64]
    """The matrix's features that this label keeps."""
    present: sparse.csr_array
    positive: NDArray[np.bool_]
    weights: NDArray[np.float64]


def as_matrix(rows: Sequence[Row]) -> Matrix:
    """Features seen once are left out, unless there are few examples."""
    counts = Counter(feature for row in rows for feature in set(row.features))
    least = 2 if len(rows) > 1000 else 1
    features = sorted(feature for feature, count in counts.items() if count >= least)
    labels = sorted({label for row in rows for label in row.labels})
    present = _indicators([row.features for row in rows], features)
    positive = _indicators([row.labels for row in rows], labels).tocsc()
    return Matrix(features, labels, present, positive, np.array([row.weight for row in rows]))


def _indicators(rows: Sequence[Collection[str]], names: list[str]) -> sparse.csr_array:
    column = {name: number for number, name in enumerate(names)}
    chosen = [sorted({column[name] for name in row if name in column}) for row in rows]
    indices = np.fromiter((number for row in chosen for number in row), dtype=np.int32)
    bounds = np.cumsum([0, *map(len, chosen)])
    return sparse.csr_array((np.ones(len(indices)), indices, bounds), shape=(len(rows), len(names)))


def reduce_problem(matrix: Matrix, label: int, most_features: int, most_rows: int, seed: int) -> Problem:
    """Keeps the label's most telling features, folds rows that are then equal, and thins the easy ones."""
    positive = matrix.positive[:, [label]].toarray().ravel() > 0
    in_all = matrix.present.T @ matrix.weights
    in_positives = matrix.present.T @ (matrix.weights * positive)
    total, positives = matrix.weights.sum(), matrix.weights[positive].sum()
    columns = np.sort(
        np.argsort(-_information(in_positives, in_all, positives, total), kind="stable")[:most_features]
    )
    present = matrix.present[:, columns]

    random = np.random.default_rng([seed, label])
    fingerprint = present @ random.integers(2**44, size=len(columns)).astype(float) * 2 + positive
    _, rows, folded = np.unique(fingerprint, return_index=True, return_inverse=True)
    weights = np.bincount(folded, matrix.weights).astype(float)
    if len(rows) > most_rows:
        # A row is hard when its features point to the other class, and is then likelier to be kept.
        rate = ((in_positives + positives / total) / (in_all + 1))[columns]
        lean = present[rows].multiply(rate).max(axis=1).toarray().ravel()
        is_positive = positive[rows]
        need = np.sqrt(weights) * (np.where(is_positive, 1.05 - lean, lean) + 0.02)
        chance = np.ones(len(rows))
        for side in (is_positive, ~is_positive):
            room = max(most_rows / 2, most_rows - (~side).sum())
            if side.sum() > room:
                chance[side] = np.minimum(1, need[side] * room / need[side].sum())
        kept = random.random(len(rows)) < chance
        rows, weights = rows[kept], (weights / chance)[kept]
    return Problem(columns, present[rows], positive[rows], weights)


def _information(
    in_positives: NDArray[np.float64], in_all: NDArray[np.float64], positives: float, total: float
) -> NDArray[np.float64]:
    """Each feature's mutual information with the label, up to constants."""
    cells = [
        in_positives,
        in_all - in_positives,
        positives - in_positives,
        total - in_all - positives + in_positives,
    ]

    def entropy(counts: list[NDArray[np.float64]]) -> NDArray[np.float64]:
        return -np.sum([count * np.log(np.maximum(count, 1e-9)) for count in counts], axis=0)

    return entropy([in_all, total - in_all]) - entropy(cells)
