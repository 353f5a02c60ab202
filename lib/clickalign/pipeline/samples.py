"""The queries on which a model is scored, drawn from the whole log by hash, so that they are steady."""

from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.pipeline.spark.batches import collect_rows, sample

_DRAWS = 10**9


def traffic_sample(queries: DataFrame, size: int, seed: int) -> list[dict[str, Any]]:
    """Priority sampling (Duffield, Lund and Thorup): sums of `weight` estimate sums of clicks over all queries.

    The most searched queries are all in it, each at its own weight, and a rare one stands for many.
    """
    chance = (F.pmod(F.xxhash64(F.lit(seed), "text"), F.lit(_DRAWS)) + 1) / _DRAWS
    ranked = queries.withColumn("priority", F.col("clicks") / chance).orderBy(F.desc("priority"), "text")
    drawn = collect_rows(ranked.limit(size + 1).select("query", "clicks", "priority"))
    rows = drawn.sort("priority", "query", descending=[True, False]).rows()
    threshold = rows[size][2] if len(rows) > size else 0
    return [
        {"query": query, "clicks": clicks, "weight": max(clicks, threshold)}
        for query, clicks, _ in rows[:size]
    ]


def held_out_clicks(
    held_out: DataFrame, mined: DataFrame, size: int, seed: int
) -> list[tuple[str, dict[str, float]]]:
    """Queries that reach the catalog, each with its clicks by entity."""
    chosen = sample(held_out.where(F.col("entity").isNotNull()), size, seed).select("text", "query")
    pairs = mined.join(F.broadcast(chosen), "text", "inner").select("query", "entity", "clicks")
    by_query: dict[str, dict[str, float]] = {}
    for query, entity, clicks in sorted(collect_rows(pairs).rows()):
        by_query.setdefault(query, {})[entity] = clicks
    return list(by_query.items())
