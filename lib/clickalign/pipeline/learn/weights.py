"""Weights for signals, from which of a query's candidates were clicked: a conditional logit."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

Vector = NDArray[np.float64]
# How firmly the weights hold to their defaults, in queries. It matters only on a small log.
PULL = 3.0
FOLDS = 2


class Choices(NamedTuple):
    signals: NDArray[np.float32]
    """Query by candidate by signal."""
    clicked: Vector
    """Query by candidate: the share of the query's clicks."""
    present: NDArray[np.bool_]
    """Query by candidate: false where a query has fewer candidates than the others."""

    def of(self, queries: NDArray[np.bool_]) -> Choices:
        return Choices(self.signals[queries], self.clicked[queries], self.present[queries])

    def scores(self, weights: Vector) -> Vector:
        return np.where(self.present, self.signals @ weights, -1e9)


def fit_weights(choices: Choices, defaults: Vector, least: Vector | None = None) -> Vector:
    """No weight is below `least`, or zero, so a signal that misleads gets none."""

    def loss(weights: Vector) -> tuple[float, Vector]:
        log_shares = log_softmax(choices.scores(weights), axis=1)
        excess = np.exp(log_shares) * choices.clicked.sum(axis=1, keepdims=True) - choices.clicked
        gradient = np.tensordot(excess, choices.signals, 2) + PULL * (weights - defaults)
        return PULL / 2 * np.sum((weights - defaults) ** 2) - np.sum(choices.clicked * log_shares), gradient

    if not choices.clicked.any():
        return defaults
    bounds = [(low, None) for low in (np.zeros(len(defaults)) if least is None else least)]
    return minimize(loss, defaults, jac=True, bounds=bounds, method="L-BFGS-B").x.round(2)


def scores_out_of_fold(choices: Choices, defaults: Vector, least: Vector | None = None) -> Vector:
    """Each query's scores under weights that were fitted without it."""
    scores, fold = np.zeros(choices.clicked.shape), np.arange(len(choices.clicked)) % FOLDS
    for number in range(FOLDS):
        weights = fit_weights(choices.of(fold != number), defaults, least)
        scores[fold == number] = choices.of(fold == number).scores(weights)
    return scores
