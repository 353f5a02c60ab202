import pytest

from clickalign.pipeline.samples import traffic_sample


def test_a_traffic_sample_holds_the_head_and_stands_for_the_tail(spark):
    queries = spark.range(1, 5001).selectExpr(
        "string(id) AS text", "string(id) AS query", "1 + 5000 div id AS clicks"
    )
    drawn = traffic_sample(queries, 500, seed=0)
    assert len(drawn) == 500
    assert {row["query"]: row["weight"] for row in drawn}.items() >= {
        str(n): 1 + 5000 // n for n in range(1, 20)
    }.items()
    assert sum(row["weight"] for row in drawn) == pytest.approx(
        sum(1 + 5000 // n for n in range(1, 5001)), rel=0.05
    )
    assert traffic_sample(queries.repartition(3), 500, seed=0) == drawn
