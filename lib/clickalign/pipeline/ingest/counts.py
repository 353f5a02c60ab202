"""The click log as one row for each query and page."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.pipeline.ingest.recency import PARTS_OF_A_CLICK
from clickalign.pipeline.spark.batches import quick_key


def aggregate_clicks(rows: DataFrame, faded_parts: Column, min_clicks: int) -> DataFrame:
    """Adds up the files' counts. Queries that differ only in case, accents or punctuation are one.

    `query` is one spelling as typed. `recent` is the clicks once faded, and `share` the page's part of the
    query's recent clicks. `leads` marks each query's most clicked row. A query below `min_clicks` keeps nothing
    but its number of rows.
    """
    edges = (
        rows.select("text", "url", "query", "date", "clicks", "rows", faded_parts.alias("parts"))
        .repartition("text")
        .groupBy(*quick_key("text"), "url")
        .agg(
            *[F.sum(name).alias(name) for name in ("clicks", "parts", "rows")],
            F.min("date").alias("date"),
            F.max("query").alias("query"),
        )
    )
    order = Window.partitionBy(*quick_key("text")).orderBy(F.desc("clicks"), "url")
    query = order.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    totals = edges.withColumns(
        {
            "query_clicks": F.sum("clicks").over(query),
            "query": F.first("query").over(query),
            "first_seen": F.min("date").over(query),
            "leads": F.row_number().over(order) == 1,
            "recent": F.col("parts") / PARTS_OF_A_CLICK,
            "share": F.col("parts") / F.sum("parts").over(query),
        }
    )
    is_kept = F.col("query_clicks") >= min_clicks
    kept = ("text", "query", "url", "clicks", "recent", "query_clicks", "first_seen", "leads", "share")
    return totals.select(
        *[F.when(is_kept, F.col(name)).alias(name) for name in kept],
        "rows",
        F.when(~is_kept, "query below min_clicks").alias("dropped"),
    )


def page_totals(clicks: DataFrame) -> DataFrame:
    return clicks.groupBy("url").agg(F.sum("clicks").alias("page_clicks"), F.count("*").alias("queries"))
