"""The datasets that the two methods cut from the labelled queries."""

from collections.abc import Mapping

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.config.settings import LabelSettings
from clickalign.pipeline.mine.graph import UNITS, in_units
from clickalign.pipeline.spark.batches import lot

_PROVENANCE = ("entity", "url", "source")


def names_center(center: str) -> Column:
    return F.array_contains("slots.slot", center).alias("names_center")


def explicit_set(
    queries: DataFrame, center: str, halves: Mapping[bool, int], settings: LabelSettings, seed: int
) -> DataFrame:
    """Up to half of the sample names a central entity and up to half does not. Both halves weigh the same.

    `halves` has the number of usable queries that name one, and that do not.
    """
    usable = queries.where(F.col("not_in_explicit").isNull()).select(
        "query",
        "text",
        F.sort_array(F.array_distinct("slots.slot")).alias("relations"),
        "slots",
        *_PROVENANCE,
        (F.col("weight") * _style_weight(settings)).alias("weight"),
        "held_out",
        names_center(center),
    )
    sizes = {named: min(count, -(-settings.explicit_sample // 2)) for named, count in halves.items()}
    balance = F.lit(None).cast("double")
    for named, size in sizes.items():
        drawn = F.col("names_center") == named
        if size < halves[named]:
            # Only the sample keys are sorted. The rows, which are wide, need no shuffle.
            first = usable.where(drawn).select(lot(seed).alias("key")).orderBy("key").limit(size)
            drawn &= lot(seed) <= first.agg(F.max("key")).collect()[0][0]
        balance = F.when(drawn, sum(sizes.values()) / 2 / size).otherwise(balance)
    return usable.where(balance.isNotNull()).withColumn("weight", F.col("weight") * balance)


def implicit_set(queries: DataFrame, settings: LabelSettings) -> DataFrame:
    return queries.where(F.col("not_in_implicit").isNull()).select(
        "query",
        "text",
        "asked.relation",
        "pattern",
        "slots",
        *[f"asked.{name}" for name in _PROVENANCE],
        (F.col("asked.weight") * _style_weight(settings)).alias("weight"),
        "held_out",
    )


def slot_set(queries: DataFrame) -> DataFrame:
    """IOB-tagged queries that pass both filters. The flags select the three training sets."""
    words, flags = F.split("text", " ").alias("words"), ["natural", "grammatical", "held_out"]
    usable = queries.where(F.col("not_in_slots").isNull())
    return usable.select("query", "text", words, "tags", "slots", *_PROVENANCE, *flags)


def _style_weight(settings: LabelSettings) -> Column:
    return F.when(F.col("natural"), 1.0).otherwise(settings.keyword_weight)


def rank_patterns(implicit: DataFrame, most: int = 10_000) -> DataFrame:
    """Each relation's commonest query patterns on the training side."""
    seen, key = implicit.where(~F.col("held_out")), ["relation", "pattern"]
    counted = seen.groupBy(*key).agg(
        F.count("*").alias("queries"), (F.sum(in_units(F.col("weight"))) / UNITS).alias("weight")
    )
    rank = F.row_number().over(Window.partitionBy("relation").orderBy(F.desc("weight"), "pattern"))
    top = counted.withColumn("rank", rank).where(F.col("rank") <= most)
    # Choosing an example needs a sort, so it waits until few patterns are left.
    examples = (
        seen.drop("weight")
        .join(top, key, "inner")
        .groupBy("relation", "rank", "pattern", "queries", "weight")
    )
    return examples.agg(F.min(F.struct("query", *_PROVENANCE)).alias("example")).select(
        "relation", "rank", "pattern", "queries", "weight", "example.*"
    )
