"""Single rows so large that they alone would turn a query to another entity, as a bot's do."""

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

LARGE_ROW = 1_000
# A real head query has a tail: its variants, which click the same entity. In a real shop's log, no row was
# more than 4 times all the other evidence, or 63 times its entity's other clicks.
TIMES_ALL_EVIDENCE, TIMES_OWN_EVIDENCE = 10, 100
_ROW = ["text", "url", "date", "file", "largest"]


def find_outliers(rows: DataFrame) -> DataFrame:
    """The large rows whose query's other clicks prefer other entities, and whose entity has little support."""
    listed, is_large = rows.where(F.col("entity").isNotNull()), F.col("largest") >= LARGE_ROW
    large = listed.where(is_large).groupBy(*_ROW, "entity").agg(F.max("query").alias("query"))
    clicks = listed.withColumn("small", F.col("clicks") - F.when(is_large, F.col("largest")).otherwise(0))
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


def cut_down(rows: DataFrame, found: pa.Table) -> DataFrame:
    """An outlier counts as one click."""
    outliers = rows.sparkSession.createDataFrame(found)
    marks = outliers.select(F.struct(*_ROW).alias("row"), (F.col("largest") - 1).alias("excess"))
    marked = rows.join(F.broadcast(marks), F.struct(*_ROW) == F.col("row"), "left")
    return marked.withColumn("clicks", F.col("clicks") - F.coalesce("excess", F.lit(0))).drop("row", "excess")
