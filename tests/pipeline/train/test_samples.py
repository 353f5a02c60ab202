"""The fold and the sample, against the same on plain lists."""

import random
from collections import Counter

import pytest
from pyspark.sql import functions as F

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
    folded = samples.folded_by_pattern(queries, F.col("pattern"), seed=0).collect()
    expected = {key: count / 2 for key, count in Counter(row[1:3] for row in ROWS).items()}
    assert len(folded) == len(expected) and {row[:4] for row in folded} <= set(ROWS)
    assert {(row.pattern, row.relation): row.total for row in folded} == expected


def test_the_sample_of_a_large_log_has_every_pattern(queries):
    patterns = {row[1] for row in ROWS}
    about, size = 10 * samples.SORTED_QUERIES, 2 * len(patterns)
    folded = samples.folded_by_pattern(queries, F.col("pattern"), seed=0)
    few = samples.thinned_out(queries, folded, about, size, seed=0)
    drawn = samples.covering_sample(few, F.col("pattern"), size, seed=0).collect()
    assert {row.pattern for row in drawn} == patterns
    assert len({row.text for row in drawn}) == len(drawn) <= size


def test_patterns_that_differ_in_a_rare_word_are_one(spark):
    uses = {f"word{number}": number for number in range(samples.PATTERN_WORDS + 2)}
    rows = [("[brand] word0 word9",), ("[brand] unheard word9",), ("word2 [size]",)]
    common = spark.createDataFrame(rows, "pattern string").select(samples.common_pattern(uses))
    assert [row[0] for row in common.collect()] == ["[brand] * word9", "[brand] * word9", "word2 [size]"]


def test_a_large_log_may_have_no_usable_query(queries):
    none = queries.limit(0)
    assert samples.thinned_out(none, none, 0, 10, seed=0).isEmpty()
