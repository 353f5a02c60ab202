"""Every click source as one DataFrame, with private queries already gone."""

from functools import partial, reduce

import polars as pl
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from clickalign.config.sources import ClickSource
from clickalign.formats.log import CLICK_COLUMNS, click_converter, click_readers, ubi_clicks, ubi_readers
from clickalign.formats.privacy import HOLDS_NUMBER, MANY_DIGITS, catalog_codes
from clickalign.formats.ubi import UBI_COLUMNS
from clickalign.pipeline.ingest.readers import map_frames, read_files, read_spark_table, with_file


def read_clicks(spark: SparkSession, sources: list[ClickSource], triples: DataFrame) -> DataFrame:
    """A row for each row of the logs. One with a reason in `dropped` keeps only its file and place."""
    parts = [
        read_files(spark, [reader for source in sources for reader in click_readers(source)], CLICK_COLUMNS)
    ]
    for source in sources:
        if source.table:
            parts.append(
                read_spark_table(spark, source.table, partial(click_converter, source=source), CLICK_COLUMNS)
            )
    if readers := [reader for source in sources for reader in ubi_readers(source)]:
        parts.append(_ubi_clicks(read_files(spark, readers, UBI_COLUMNS)))
    return _without_private_numbers(reduce(lambda left, right: left.unionByName(right), parts), triples)


def _ubi_clicks(records: DataFrame) -> DataFrame:
    query = F.coalesce("query", F.max("query").over(Window.partitionBy("search")))
    events = records.withColumn("query", query).where("event").drop("search")
    return map_frames(events, lambda batch: [ubi_clicks(pl.DataFrame(batch))], with_file(CLICK_COLUMNS))


def _without_private_numbers(clicks: DataFrame, triples: DataFrame) -> DataFrame:
    values = triples.select(F.explode(F.array("subject", "object")).alias("value"))
    candidates = values.where(~F.col("value").startswith("_:") & F.col("value").rlike(MANY_DIGITS))
    codes = map_frames(
        candidates,
        lambda batch: [catalog_codes(pl.Series(batch["value"])).to_frame()],
        pl.Schema({"number": pl.String}),
    )
    known = codes.distinct().select(F.col("number").alias("code"))
    # Rows with no number would all go to one partition under a null key.
    key = F.coalesce("number", F.concat(F.lit("-"), F.coalesce("text", "place")))
    private = F.col("number").isNotNull() & F.col("code").isNull()
    return clicks.join(known, key == F.col("code"), "left").select(
        *(F.when(~private, F.col(name)).alias(name) for name in ("query", "text", "url", "clicks", "date")),
        "file",
        "place",
        F.when(private, HOLDS_NUMBER).otherwise(F.col("dropped")).alias("dropped"),
    )
