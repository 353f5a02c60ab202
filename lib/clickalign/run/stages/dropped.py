"""The rows of the catalog and the log that are set aside."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.errors import UserError
from clickalign.run.work import KEPT, Work

_COLUMNS = pa.schema({"file": pa.string(), "reason": pa.string(), "rows": pa.int64(), "place": pa.string()})


class Dropped(NamedTuple):
    file: str | None
    reason: str
    rows: int
    place: str | None


def good_rows(rows: DataFrame) -> DataFrame:
    return rows.where(F.col("dropped").isNull()).drop("dropped", "file", "place")


def set_aside(work: Work, name: str, rows: DataFrame) -> dict[str, int]:
    """`record_dropped` for a table in which the dropped rows have their reason, file and place."""
    place = F.when(F.col("dropped").isNotNull(), F.col("place"))
    totals = rows.groupBy("file", "dropped").agg(F.sum("rows"), F.min(place)).collect()
    kept = sum(count for _, reason, count, _ in totals if reason is None)
    return record_dropped(work, name, kept, [Dropped(*row) for row in totals if row["dropped"]])


def record_dropped(work: Work, name: str, kept: int, dropped: Iterable[Dropped]) -> dict[str, int]:
    """Counts the dropped rows, lists where they are, and stops when too many are malformed."""
    listed = sorted((each for each in dropped if each.rows), key=lambda each: (each.file or "", each.reason))
    work.save_sample(f"dropped_{name}", pa.Table.from_pylist([each._asdict() for each in listed], _COLUMNS))
    totals = Counter({KEPT: kept} if kept else {})
    for each in listed:
        totals[each.reason] += each.rows
    counts = work.counts[name] = dict(sorted(totals.items()))
    malformed = [each for each in listed if each.reason.startswith("malformed")]
    if (count := sum(each.rows for each in malformed)) > work.config.max_malformed_share * totals.total():
        worst = max(malformed, key=lambda each: each.rows)
        place = f", as at {worst.place}" if worst.place else ""
        raise UserError(
            f"{count:,} of {totals.total():,} rows of {name} are malformed, more than "
            f"max_malformed_share ({work.config.max_malformed_share:.0%}). Most are in {worst.file}: "
            f"{worst.reason}{place}."
        )
    return counts
