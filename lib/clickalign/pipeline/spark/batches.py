"""The adapters through which Spark calls plain Python."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar, cast

import polars as pl
import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StringType, StructType

Item = TypeVar("Item")
Result = TypeVar("Result")
ITEMS_PER_TASK = 2_000


def with_text(frame: DataFrame, name: str, function: Callable[[str], str], source: str) -> DataFrame:
    """Adds a column: `function` of the `source` column."""

    def each(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            texts = [None if text is None else function(text) for text in batch[source].to_pylist()]
            yield batch.append_column(name, pa.array(texts, pa.string()))

    return frame.mapInArrow(each, StructType(list(frame.schema)).add(name, StringType()))


def distribute(spark: SparkSession, table: pa.Table, schema: StructType, partitions: int) -> DataFrame:
    """A table on the driver as a DataFrame. Unlike `createDataFrame`, this takes ML vectors from Arrow."""
    size = -(-len(table) // partitions)
    shared = spark.sparkContext.broadcast(table)

    def slices(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for part in batch["id"].to_pylist():
                yield from shared.value.slice(part * size, size).to_batches()

    return spark.range(partitions, numPartitions=partitions).mapInArrow(slices, schema)


def spread(spark: SparkSession, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`function` of each item of a capped sample, in order, computed on the executors."""
    context = spark.sparkContext
    tasks = min(context.defaultParallelism, 1 + len(items) // ITEMS_PER_TASK)
    return context.parallelize(items, tasks).map(function).collect()


def quick_key(*names: str) -> list[Column | str]:
    """Columns to group by, after their hash. Spark sorts on a key's first 8 bytes, which ids and URLs share."""
    return [F.xxhash64(*names), *names]


def lot(seed: int) -> Column:
    """A row's place in a draw: a hash of its `text`."""
    return F.xxhash64("text", F.lit(seed))


def sample(frame: DataFrame, size: int, seed: int) -> DataFrame:
    """Up to `size` rows, chosen and ordered by a hash of `text`, whatever the partitioning."""
    return frame.orderBy(lot(seed), "text").limit(size)


def thinned(frame: DataFrame, share: float, seed: int) -> DataFrame:
    """About a `share` of the rows, chosen by a hash of `text`, with no shuffle."""
    return frame.where(F.pmod(F.xxhash64(F.lit(seed), "text"), F.lit(10**9)) < share * 10**9)


def collect_table(frame: DataFrame) -> pa.Table:
    """A capped table on the driver. Spark 3.5 has no public call for this."""
    return as_table(cast(Any, frame)._collect_as_arrow(), to_arrow_schema(frame.schema))


def collect_rows(frame: DataFrame) -> pl.DataFrame:
    return pl.DataFrame(collect_table(frame))


def as_table(batches: Sequence[pa.RecordBatch], schema: pa.Schema) -> pa.Table:
    return pa.Table.from_batches(batches) if batches else schema.empty_table()
