import numpy as np
import pytest
from scipy.special import softmax

from clickalign.pipeline.learn.weights import Choices, fit_weights


def choices_under(weights, queries):
    signals = np.random.default_rng(0).normal(size=(queries, 10, len(weights))).astype(np.float32)
    return Choices(signals, softmax(signals @ np.array(weights), axis=1), np.ones((queries, 10), dtype=bool))


def test_the_weights_behind_the_clicks_are_found_and_a_misleading_signal_gets_none():
    fitted = fit_weights(choices_under([1.5, 0.0, -0.3], 2_000), np.ones(3))
    assert fitted[0] == pytest.approx(1.5, abs=0.1) and fitted[1] <= 0.02 and fitted[2] == 0


def test_with_no_query_the_defaults_stand():
    assert fit_weights(choices_under([1.0, 2.0], 0), np.array([0.3, 0.7])).tolist() == [0.3, 0.7]
