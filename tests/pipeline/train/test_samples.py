"""The fold and the sample, against the same on plain lists."""

import random
from collections import Counter

import pytest

from clickalign.pipeline.train import samples

ROWS = [
    (
        f"query {number}",
        f"pattern {int(random.Random(number).paretovariate(0.7))}",
        [None, "price"][number % 2],
        0.5,
    )
    for number in range(600)
]


@pytest.fixture(scope="module")
def queries(spark):
    return spark.createDataFrame(ROWS, "text string, pattern string, relation string, weight double")


def test_folding_keeps_one_query_and_the_whole_weight_of_each_pattern(queries):
    folded = samples.folded_by_pattern(queries, seed=0).collect()
    expected = {key: count / 2 for key, count in Counter(row[1:3] for row in ROWS).items()}
    assert len(folded) == len(expected) and {row[:4] for row in folded} <= set(ROWS)
    assert {(row.pattern, row.relation): row.total for row in folded} == expected


def test_the_sample_of_a_large_log_has_every_pattern(queries):
    patterns = {row[1] for row in ROWS}
    about, size = 10 * samples.SORTED_QUERIES, 2 * len(patterns)
    drawn = samples.covering_sample(queries, about, size, seed=0).collect()
    assert {row.pattern for row in drawn} == patterns
    assert len({row.text for row in drawn}) == len(drawn) <= size
