import random
from collections import Counter

import pytest

from clickalign.pipeline.train.draws import Urn, copies, keyed
from clickalign.pipeline.train.gate import EVEN, MOST_ANSWERED, least_errors


def drawn(weights):
    urn = Urn(weights, seed=0)
    return [urn.draw(keyed(number)) for number in range(3000)]


def test_an_urn_draws_by_weight():
    shares = {text: count / 3000 for text, count in Counter(drawn({"a": 7, "b": 2, "c": 1})).items()}
    assert shares == pytest.approx({"a": 0.7, "b": 0.2, "c": 0.1}, abs=0.04)


@pytest.mark.parametrize("seed", range(3))
def test_a_hundredth_more_values_changes_few_draws(seed):
    chance = random.Random(seed)
    weights = {f"value {number}": chance.uniform(1, 9) for number in range(1010)}
    fewer = dict(chance.sample(sorted(weights.items()), 1000))
    assert sum(a != b for a, b in zip(drawn(fewer), drawn(weights), strict=True)) < 0.04 * 3000


def test_copies_average_what_is_expected():
    assert sum(len(copies(1.3, number)) for number in range(2000)) == pytest.approx(2600, rel=0.03)


def test_the_gate_weighs_both_kinds_of_error():
    assert 0.7 < least_errors([0.1] * 20 + [0.7] * 20, [0.9] * 100) <= 0.9
    assert 0.05 < least_errors([0.05] * 40, [0.3] * 50 + [0.9] * 50) <= 0.3
    assert least_errors([0.9] * 3, [0.1] * 3) == EVEN


def test_the_gate_answers_few_queries_from_outside_though_it_refuses_more():
    outside = [0.4] * 25 + [0.99] * 75
    threshold = least_errors([0.1] * 20 + [0.6] * 20, outside)
    assert sum(score < threshold for score in outside) <= MOST_ANSWERED * len(outside)
