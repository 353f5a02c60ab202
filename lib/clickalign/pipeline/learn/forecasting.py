"""Fitting the ranker's weights and the calibration of `likely` on held-out clicks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from clickalign.model.likely import SHOWN, Calibration, Forecaster, log_odds
from clickalign.model.ranker import scaled_terms
from clickalign.pipeline.learn.signals import DEFAULT_WEIGHTS, Signals
from clickalign.pipeline.learn.weights import Choices, Vector, fit_weights

CANDIDATES = 100
# With fewer held-out queries than this, no relation can be shown to be unpredictable.
FEWEST_TO_JUDGE = 50


class HeldOut(NamedTuple):
    """A query, its mended words, and each clicked document's share of its clicks on the catalog."""

    text: str
    words: list[str]
    clicked: dict[int, float]


def ranking_weights(signals: Signals, queries: Sequence[HeldOut], language: str) -> dict[str, float]:
    """`signals` have seen none of the `queries`."""
    first, most = signals.ranker(DEFAULT_WEIGHTS, language), min(CANDIDATES, signals.has.shape[0])
    ranked = [first.best(query.words, most, depth=np.inf) for query in queries]
    candidates = np.array([[document for document, _ in each] for each in ranked], dtype=int).reshape(
        -1, most
    )
    asked = sparse.lil_array((len(queries), len(signals.terms)))
    for row, query in enumerate(queries):
        terms, scale = scaled_terms(query.words, language)
        asked[row, [signals.terms[term] for term in terms if term in signals.terms]] = scale
    values = {name: _summed(matrix, asked.tocoo(), candidates) for name, matrix in signals.by_term()}
    values |= {name: vector[candidates] for name, vector in signals.by_document.items()}
    clicked = [
        [q.clicked.get(d, 0.0) for d in row] for q, row in zip(queries, candidates.tolist(), strict=True)
    ]
    choices = Choices(
        np.stack([values[name] for name in DEFAULT_WEIGHTS], axis=-1).astype(np.float32),
        np.array(clicked).reshape(candidates.shape),
        np.ones(candidates.shape, dtype=bool),
    )
    fitted = fit_weights(choices, np.array(list(DEFAULT_WEIGHTS.values())))
    return dict(zip(DEFAULT_WEIGHTS, fitted.tolist(), strict=True))


def _summed(impacts: sparse.csr_array, asked: sparse.coo_array, candidates: NDArray[np.int_]) -> Vector:
    """Query by candidate: the candidate's impacts, summed over the query's terms."""
    sums, documents = np.zeros(candidates.shape), candidates[asked.row]
    if asked.nnz:
        found = impacts.sorted_indices()[documents.ravel(), asked.col.repeat(candidates.shape[1])]
        np.add.at(sums, asked.row, found.reshape(documents.shape) * asked.data[:, None])
    return sums


def calibrations(forecaster: Forecaster, queries: Sequence[HeldOut]) -> dict[str, Calibration]:
    """For the central type, and each relation whose vote beats always naming its most clicked value."""
    outcomes: dict[str, list[tuple[float, float]]] = defaultdict(list)
    first_right: Counter[str] = Counter()
    constant_right: dict[str, Counter[int]] = defaultdict(Counter)
    for query in queries:
        ranked = forecaster.forecast(query.words, query.words).ranked
        clicked = forecaster.votes(query.clicked) | {forecaster.center: query.clicked}
        for relation, shares in (forecaster.votes(ranked) | {forecaster.center: ranked}).items():
            truth, shown = (
                clicked.get(relation, {}),
                sorted(shares, key=shares.__getitem__, reverse=True)[:SHOWN],
            )
            outcomes[relation] += [(shares[number], truth.get(number, 0.0)) for number in shown]
            first_right.update({relation: truth.get(shown[0], 0.0)})
        for relation, truth in clicked.items():
            constant_right[relation].update(truth)

    def is_predictable(relation: str) -> bool:
        return len(queries) < FEWEST_TO_JUDGE or first_right[relation] > max(
            constant_right[relation].values(), default=0
        )

    relations = dict.fromkeys(category.relation for category in forecaster.documents.categories)
    return {name: _platt(outcomes[name]) for name in [forecaster.center, *filter(is_predictable, relations)]}


def _platt(outcomes: Sequence[tuple[float, float]]) -> Calibration:
    """From each share of the vote and the share of clicks that followed. Few outcomes change little."""
    inputs = np.array([(log_odds(share), 1.0) for share, _ in outcomes]).reshape(-1, 2)
    truth, neutral = np.array([min(clicked, 1.0) for _, clicked in outcomes]), np.array(Calibration())

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        margins, shift = inputs @ parameters, parameters - neutral
        value = np.sum(np.logaddexp(0, margins) - truth * margins) + shift @ shift / 2
        return value, (expit(margins) - truth) @ inputs + shift

    fitted = minimize(loss, neutral, jac=True, bounds=[(0.05, None), (None, None)], method="L-BFGS-B")
    return Calibration(*fitted.x.round(2).tolist())
