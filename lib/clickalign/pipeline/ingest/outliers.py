"""Single rows so large that they alone would turn a query to another entity, as a bot's do."""

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

LARGE_ROW = 1_000
# A real head query has a tail: its variants, which click the same entity. In a real shop's log, no row was
# more than 4 times all the other evidence, or 63 times its entity's other clicks.
TIMES_ALL_EVIDENCE, TIMES_OWN_EVIDENCE = 10, 100
_ROW = ["text", "url", "date", "file", "largest"]
_ROW_TYPES = "text string, url string, date date, file string, largest long"


def find_outliers(rows: DataFrame, listed: DataFrame) -> DataFrame:
    """The large rows whose query's other clicks prefer other entities, and whose entity has little support."""
    owners = listed.groupBy("url").agg(F.min("entity").alias("entity"))
    is_large = F.col("largest") >= LARGE_ROW
    large = (
        rows.where(is_large)
        .join(owners, "url", "inner")
        .groupBy(*_ROW, "entity")
        .agg(F.max("query").alias("query"))
    )
    clicks = rows.join(owners, "url", "inner").withColumn(
        "small", F.col("clicks") - F.when(is_large, F.col("largest")).otherwise(0)
    )
    support = clicks.groupBy("entity").agg(F.sum("small").alias("support"))
    same_query = clicks.select("text", "clicks", "small", F.col("entity").alias("clicked"))
    is_own = F.col("clicked") == F.col("entity")
    sides = (
        same_query.join(F.broadcast(large), "text", "inner")
        .groupBy(*large.columns)
        .agg(
            F.sum(F.when(is_own, F.col("small"))).alias("own"),
            F.sum(F.when(~is_own, F.col("clicks"))).alias("rivals"),
        )
    )
    unsupported = F.col("largest") > F.least(
        TIMES_ALL_EVIDENCE * (F.col("support") + F.col("rivals")), TIMES_OWN_EVIDENCE * F.col("support")
    )
    contested = sides.where(F.col("rivals") > F.col("own")).join(support, "entity", "inner")
    return contested.where(unsupported).select(*_ROW, "query")


def cut_down(rows: DataFrame, found: list[Row]) -> DataFrame:
    """An outlier counts as one click."""
    outliers = rows.sparkSession.createDataFrame([row[: len(_ROW)] for row in found], _ROW_TYPES)
    marks = outliers.select(F.struct(*_ROW).alias("row"), (F.col("largest") - 1).alias("excess"))
    marked = rows.join(F.broadcast(marks), F.struct(*_ROW) == F.col("row"), "left")
    return marked.withColumn("clicks", F.col("clicks") - F.coalesce("excess", F.lit(0))).drop("row", "excess")
