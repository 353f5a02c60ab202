"""The rows of the catalog and the log that are set aside."""

import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.errors import UserError
from clickalign.pipeline.spark.batches import collect_rows
from clickalign.run.work import KEPT, Work


def good_rows(rows: DataFrame) -> DataFrame:
    return rows.where(F.col("dropped").isNull()).drop("dropped", "file", "place")


def set_aside(work: Work, name: str, rows: DataFrame) -> dict[str, int]:
    """Counts the dropped rows, lists where they are, and stops when too many are malformed."""
    totals = rows.groupBy("file", F.col("dropped").alias("reason"))
    by_file = collect_rows(totals.agg(F.sum("rows").alias("rows"), F.min("place").alias("place")))
    by_reason = by_file.group_by(pl.col("reason").fill_null(KEPT)).agg(pl.sum("rows")).sort("reason")
    counts = work.counts[name] = dict(by_reason.rows())
    listed = by_file.drop_nulls("reason").sort("rows", "file", "reason", descending=[True, False, False])
    work.save_sample(f"dropped_{name}", listed.to_arrow())
    malformed = sum(count for reason, count in counts.items() if reason.startswith("malformed"))
    if malformed > work.config.max_malformed_share * sum(counts.values()):
        worst = listed.filter(pl.col("reason").str.starts_with("malformed")).row(0, named=True)
        place = f", as at {worst['place']}" if worst["place"] else ""
        raise UserError(
            f"{malformed:,} of {sum(counts.values()):,} rows of {name} are malformed, more than "
            f"max_malformed_share ({work.config.max_malformed_share:.0%}). Most are in {worst['file']}: "
            f"{worst['reason']}{place}."
        )
    return counts
