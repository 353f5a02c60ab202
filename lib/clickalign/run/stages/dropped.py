"""The rows of the catalog and the log that are set aside."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.errors import UserError
from clickalign.run.work import Work


def good_rows(rows: DataFrame) -> DataFrame:
    return rows.where(F.col("dropped").isNull()).drop("dropped", "file", "place")


def set_aside(work: Work, name: str, rows: DataFrame) -> dict[str, int]:
    """Counts the dropped rows, lists where they are, and stops when too many are malformed."""
    counts = work.count(name, rows, "dropped", "rows")
    dropped = rows.where(F.col("dropped").isNotNull()).groupBy("file", F.col("dropped").alias("reason"))
    listed = work.save(
        f"dropped_{name}", dropped.agg(F.sum("rows").alias("rows"), F.min("place").alias("place"))
    )
    malformed = sum(count for reason, count in counts.items() if reason.startswith("malformed"))
    if malformed > work.config.max_malformed_share * sum(counts.values()):
        worst = (
            listed.where(F.col("reason").startswith("malformed")).orderBy(F.desc("rows"), "file").take(1)[0]
        )
        place = f", as at {worst['place']}" if worst["place"] else ""
        raise UserError(
            f"{malformed:,} of {sum(counts.values()):,} rows of {name} are malformed, more than "
            f"max_malformed_share ({work.config.max_malformed_share:.0%}). Most are in {worst['file']}: "
            f"{worst['reason']}{place}."
        )
    return counts
