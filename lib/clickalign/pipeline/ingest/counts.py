"""The click log as one row for each query and page."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from clickalign.pipeline.spark.batches import quick_key


def aggregate_clicks(rows: DataFrame, min_clicks: int) -> DataFrame:
    """Adds up the readers' rows. Queries that differ only in case, accents or punctuation are one.

    `query` is one spelling as typed and `share` the probability of stepping from the query to the page.
    `leads` marks one row of each query. Dropped rows pass through, with nothing but their reason and place.
    """
    edges = (
        rows.repartition("text")
        .groupBy(
            *quick_key("text"),
            "url",
            "dropped",
            F.when(F.col("dropped").isNotNull(), F.col("file")).alias("file"),
        )
        .agg(
            F.sum("clicks").alias("clicks"),
            F.min("date").alias("date"),
            F.count("*").alias("rows"),
            F.max("query").alias("query"),
            F.min("place").alias("place"),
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
        }
    )
    dropped = F.coalesce(
        "dropped",
        F.when(F.col("text") == "", "no word in the query"),
        F.when(F.col("clicks") <= 0, "no click"),
        F.when(F.col("query_clicks") < min_clicks, "query below min_clicks"),
    )
    kept = {
        name: F.col(name)
        for name in ("text", "query", "url", "clicks", "query_clicks", "first_seen", "leads")
    }
    kept["share"] = F.col("clicks") / F.col("query_clicks")
    return totals.select(
        *[F.when(dropped.isNull(), column).alias(name) for name, column in kept.items()],
        "rows",
        dropped.alias("dropped"),
        "file",
        F.when(dropped.isNotNull(), F.col("place")).alias("place"),
    )


def page_totals(clicks: DataFrame) -> DataFrame:
    return clicks.groupBy("url").agg(F.sum("clicks").alias("page_clicks"), F.count("*").alias("queries"))
