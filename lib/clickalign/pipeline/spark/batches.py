"""The adapters through which Spark calls plain Python, and the draws that bring rows to the driver."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import polars as pl
import pyarrow as pa
from pyspark.sql import Column, DataFrame, GroupedData, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

ITEMS_PER_TASK = 2_000
# With more rows alive at once, Python spends most of its time looking for garbage among them.
ROWS_AT_ONCE = 2_000


def with_columns(
    frame: DataFrame, function: Callable[..., tuple[Any, ...]], inputs: Sequence[str], added: pa.Schema
) -> DataFrame:
    """Adds columns: `function` takes a row's `inputs`, and gives a tuple of their values."""

    def each(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in _in_slices(batches):
            rows = map(function, *[batch[name].to_pylist() for name in inputs], strict=True)
            columns = pa.array(list(rows), pa.struct(added)).flatten()
            yield pa.RecordBatch.from_arrays([*batch.columns, *columns], [*batch.schema.names, *added.names])

    return frame.mapInArrow(each, StructType([*frame.schema, *from_arrow_schema(added)]))


def with_text(frame: DataFrame, name: str, function: Callable[[str], str], source: str) -> DataFrame:
    """Adds a column: `function` of the `source` column."""
    added = pa.schema({name: pa.string()})
    return with_columns(frame, lambda text: (None if text is None else function(text),), [source], added)


def map_rows(
    frame: DataFrame, function: Callable[[dict[str, Any]], Iterable[dict[str, Any]]], schema: pa.Schema
) -> DataFrame:
    """Any number of new rows for each row."""

    def each(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in _in_slices(batches):
            yield pa.RecordBatch.from_pylist(
                [new for row in batch.to_pylist() for new in function(row)], schema
            )

    return frame.mapInArrow(each, from_arrow_schema(schema))


def _in_slices(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for start in range(0, len(batch), ROWS_AT_ONCE):
            yield batch.slice(start, ROWS_AT_ONCE)


def spread[Item, Result](
    spark: SparkSession, function: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    """`function` of each item of a capped sample, in order, computed on the executors."""
    context = spark.sparkContext
    tasks = min(context.defaultParallelism, 1 + len(items) // ITEMS_PER_TASK)
    return context.parallelize(items, tasks).map(function).collect()


def quick_key(*names: str) -> list[Column | str]:
    """Columns to group by, after their hash. Spark sorts on a key's first 8 bytes, which ids and URLs share."""
    return [F.xxhash64(*names), *names]


def in_groups(frame: DataFrame, first: str, *rest: str) -> GroupedData:
    """For `collect_list` over many small groups. Sorted rows spare Spark its partial lists, and a second sort."""
    return frame.repartition(first).sortWithinPartitions(first, *rest).groupBy(first, *rest)


def lot(seed: int) -> Column:
    """A row's place in a draw: a hash of its `text`."""
    return F.xxhash64("text", F.lit(seed))


def sample(frame: DataFrame, size: int, seed: int) -> DataFrame:
    """Up to `size` rows, chosen and ordered by a hash of `text`, whatever the partitioning."""
    return frame.orderBy(lot(seed), "text").limit(size)


def thinned(frame: DataFrame, share: float, seed: int) -> DataFrame:
    """About a `share` of the rows, chosen by a hash of `text`, with no shuffle."""
    return frame.where(F.pmod(F.xxhash64(F.lit(seed), "text"), F.lit(10**9)) < share * 10**9)


def heaviest(frame: DataFrame, weight: Column, most: int, *drawn_by: str) -> DataFrame:
    """About `most` rows, with no sort: those of the highest whole-number `weight`, and of equals a draw by hash."""
    for least, count in sorted(frame.groupBy(weight).count().collect(), reverse=True):
        if count > most:
            drawn = F.pmod(F.xxhash64(*drawn_by), F.lit(2**40)) < most / count * 2**40
            return frame.where((weight > least) | ((weight == least) & drawn))
        most -= count
    return frame


def collect_rows(frame: DataFrame) -> pl.DataFrame:
    """A capped table on the driver."""
    return pl.DataFrame(frame.toArrow())
