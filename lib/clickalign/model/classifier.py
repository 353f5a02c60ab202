"""Spark ML's multi-label models as plain arrays over binary features."""

import json
from collections.abc import Iterable
from math import tanh
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clickalign.model.files import Arrays, Files, Read, dump_arrays, dump_json, load_arrays


class Classifier:
    """One score for each label.

    Logistic regression has `weights` (feature by label) and `bias`. Boosted trees have, for each node,
    `feature`, `children` (if absent, if present; a leaf points at itself) and `margin`, and for each tree `root`
    and `label`.
    """

    def __init__(self, labels: list[str], features: list[str], arrays: Arrays) -> None:
        self.labels, self.arrays = labels, arrays
        self.columns = {feature: column for column, feature in enumerate(features)}

    def scores(self, features: Iterable[str]) -> dict[str, float]:
        # For so few labels, a numpy call costs more than the arithmetic.
        margins = zip(self.labels, self.margins(features).tolist(), strict=True)
        return {label: 0.5 + 0.5 * tanh(margin / 2) for label, margin in margins}

    def margins(self, features: Iterable[str]) -> NDArray[Any]:
        """Each label's log-odds."""
        present = sorted(map(self.columns.__getitem__, self.columns.keys() & features))
        if "weights" in self.arrays:
            return np.add.reduce(self.arrays["weights"].take(present, 0)) + self.arrays["bias"]
        return self._tree_margins(present)

    def _tree_margins(self, present: list[int]) -> NDArray[Any]:
        arrays, row = self.arrays, np.zeros(len(self.columns) + 1, dtype=np.intp)
        row[present] = 1
        nodes = arrays["root"]
        for _ in range(int(arrays["depth"])):
            nodes = arrays["children"][nodes, row[arrays["feature"][nodes]]]
        return np.bincount(arrays["label"], arrays["margin"][nodes], len(self.labels))

    def to_files(self, name: str) -> Files:
        names = {"labels": self.labels, "features": list(self.columns)}
        return {f"{name}.json": dump_json(names), f"{name}.npz": dump_arrays(self.arrays)}

    @staticmethod
    def from_files(read: Read, name: str) -> Classifier:
        return Classifier(arrays=load_arrays(read(f"{name}.npz")), **json.loads(read(f"{name}.json")))
