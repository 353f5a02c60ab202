"""Clicks that need other rows: to find their query, or to count only once."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from clickalign.formats.events import MAX_SECONDS_TO_CLICK
from clickalign.pipeline.ingest.store import Summary


def with_queries(rows: DataFrame) -> DataFrame:
    """Gives each click that lacks a query that of its search, which may be in another file."""
    order = Window.partitionBy("search").orderBy("time", F.desc("is_search"), "query")
    search = F.when(F.col("is_search"), F.struct("query", "text", "time"))
    joined = rows.where(F.col("search").isNotNull()).withColumn(
        "last", F.last(search, ignorenulls=True).over(order.rowsBetween(Window.unboundedPreceding, 0))
    )
    in_time = F.coalesce(F.col("time") - F.col("last.time") <= MAX_SECONDS_TO_CLICK, F.lit(True))
    found = {name: F.coalesce(name, F.when(in_time, F.col("last")[name])) for name in ("query", "text")}
    clicks = joined.where(~F.col("is_search")).withColumns(found).drop("last")
    return rows.where(F.col("search").isNull()).unionByName(clicks)


def shared_days(summaries: Iterable[Summary]) -> list[date]:
    """The days for which several files have counted rows."""
    files = Counter(day for summary in summaries if summary.has_counted_rows for day in summary.days)
    return sorted(day for day, count in files.items() if count > 1)


def repeated_rows(rows: DataFrame, days: list[date]) -> DataFrame:
    """(date, identity, file, rows) of the counted rows that another file has as often.

    Within one file, equal rows add up: Search Console's BigQuery table has them.
    """
    counted = rows.where(F.col("identity").isNotNull() & ~F.col("once") & F.col("date").isin(days))
    copies = (
        counted.repartition("identity").groupBy("identity", "date", "file").agg(F.sum("rows").alias("rows"))
    )
    rank = F.row_number().over(Window.partitionBy("identity", "date").orderBy(F.desc("rows"), "file"))
    return copies.withColumn("rank", rank).where("rank > 1").drop("rank")


def once_a_visitor(rows: DataFrame) -> DataFrame:
    """One click for each visitor, query, page and day."""
    key = ["text", "url", "entity", "date", "identity"]
    rest = [F.max(name).alias(name) for name in ("query", "file", "clicks", "largest")]
    visits = rows.where("once").groupBy(*key).agg(F.sum("rows").alias("rows"), *rest)
    return rows.where("not once").select(visits.columns).unionByName(visits.withColumn("largest", F.lit(1)))
