"""Every logged query with its labels, and the datasets that the two methods cut from that table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from clickalign.config.settings import LabelSettings
from clickalign.pipeline.align.arrays import codes, numbers, ranges, whole
from clickalign.pipeline.label.labeller import Labeller
from clickalign.pipeline.mine.graph import UNITS, in_units
from clickalign.pipeline.spark.batches import lot
from clickalign.pipeline.spark.partitions import Partitioned, partition_count

ROWS_PER_PARTITION = 400_000
_PROVENANCE = ("entity", "url", "source")


def gather_evidence(clicks: DataFrame, aligned: DataFrame, seed: int) -> DataFrame:
    """A row for each logged query and each aligned pair. `lot` is a query's draw for the held-out set."""
    queries = clicks.where("leads").select(
        "query",
        "text",
        F.col("query_clicks").alias("clicks"),
        "first_seen",
        (F.pmod(F.xxhash64("text", F.lit("held out"), F.lit(seed)), F.lit(10**6)) / 10**6).alias("lot"),
    )
    return queries.unionByName(aligned, allowMissingColumns=True)


def label_queries(evidence: DataFrame, rows: int, labeller: Labeller, settings: LabelSettings) -> Partitioned:
    """The tables `queries`, `implicit` and `slots`, from about this many rows of evidence."""
    spark = evidence.sparkSession
    shared = spark.sparkContext.broadcast(labeller)

    def label(partition: pa.Table) -> dict[str, pa.Table]:
        queries = shared.value.label(partition)
        return {"queries": queries, "implicit": implicit_set(queries, settings), "slots": slot_set(queries)}

    return Partitioned(evidence.repartition(partition_count(spark, rows, ROWS_PER_PARTITION), "text"), label)


def explicit_set(queries: DataFrame, center: str, settings: LabelSettings, seed: int) -> DataFrame:
    """Up to half of the sample names a central entity and up to half does not. Both halves weigh the same."""
    usable = queries.where(F.col("not_in_explicit").isNull()).select(
        "query",
        "text",
        F.array_sort(F.array_distinct("slots.slot")).alias("relations"),
        "slots",
        *_PROVENANCE,
        (F.col("weight") * F.when(F.col("natural"), 1).otherwise(settings.keyword_weight)).alias("weight"),
        "held_out",
        F.array_contains("slots.slot", center).alias("names_center"),
    )
    size = -(-settings.explicit_sample // 2)
    # Only the lots are sorted. The rows, which are wide, need no shuffle.
    lots = usable.select("names_center", lot(seed).alias("lot"))
    halves = [
        lots.where(F.col("names_center") == named).orderBy("lot").limit(size) for named in (True, False)
    ]
    cuts = halves[0].union(halves[1]).groupBy("names_center").agg(F.max("lot"), F.count("*")).collect()
    balance = F.lit(None).cast("double")
    for named, last, count in cuts:
        drawn = (F.col("names_center") == named) & (lot(seed) <= last)
        balance = F.when(drawn, sum(cut[2] for cut in cuts) / 2 / count).otherwise(balance)
    return usable.where(balance.isNotNull()).withColumn("weight", F.col("weight") * balance)


def implicit_set(queries: pa.Table, settings: LabelSettings) -> pa.Table:
    rows = queries.filter(pc.is_null(queries["not_in_implicit"])).flatten()
    weight = pc.multiply(rows["asked.weight"], pc.if_else(rows["natural"], 1.0, settings.keyword_weight))
    columns = [
        "query",
        "text",
        "asked.relation",
        "pattern",
        "slots",
        *[f"asked.{name}" for name in _PROVENANCE],
    ]
    named = {name.removeprefix("asked."): rows[name] for name in columns}
    return pa.table(named | {"weight": weight, "held_out": rows["held_out"]})


def slot_set(queries: pa.Table) -> pa.Table:
    """IOB-tagged queries that pass both filters. The flags select the three training sets."""
    later = ["slots", *_PROVENANCE, "natural", "grammatical", "held_out"]
    rows = queries.select(["query", "text", *later]).filter(pc.is_null(queries["not_in_slots"]))
    words, lists = pc.split_pattern(whole(rows["text"]), " "), whole(rows["slots"])
    slots = lists.flatten()
    first, last = (numbers(slots.field(name)) for name in ("first", "last"))
    start = numbers(words.offsets)[numbers(lists.value_parent_indices())] + first
    label, labels = codes(slots.field("slot"))
    tag = np.zeros(len(words.values), dtype=np.int32)
    tag[ranges(start, last - first)] = np.repeat(2 * label + 2, last - first)
    tag[start] -= 1
    names = pa.array(["O", *(f"{mark}-{name}" for name in labels.to_pylist() for mark in "BI")])
    tags = pa.ListArray.from_arrays(words.offsets, pa.DictionaryArray.from_arrays(tag, names))
    return rows.add_column(2, "words", words).add_column(3, "tags", tags)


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
