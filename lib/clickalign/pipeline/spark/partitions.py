"""Tables that Python computes from whole partitions, and writes itself.

Arrow writes nested rows to Parquet several times as fast as Spark takes them back and writes them.
"""

import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import to_arrow_schema

from clickalign.pipeline.spark.batches import as_table
from clickalign.storage import Location

ROWS_PER_GROUP = 100_000
# Queries and URLs are mostly distinct, so Parquet may as well give up their dictionaries early.
DICTIONARY_BYTES = 2**16


class Partitioned(NamedTuple):
    """`function` turns each partition of `rows`, empty or not, into a part of each table that it names."""

    rows: DataFrame
    function: Callable[[pa.Table], Mapping[str, pa.Table]]


def partition_count(spark: SparkSession, size: int, most: int) -> int:
    """Enough that each has at most about `most` of the size, and the same number for each core."""
    cores = spark.sparkContext.defaultParallelism
    return cores * (1 + size // (cores * most))


def write_partitions(tables: Partitioned, folder: Location) -> None:
    """A part is named after its partition, so a task that runs twice writes it once."""
    function, schema = tables.function, to_arrow_schema(tables.rows.schema)

    def write(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        task = TaskContext.get()
        assert task
        parts = function(as_table(list(batches), schema))
        for name, part in parts.items():
            write_part(part, folder / name, task.partitionId())
        yield pa.record_batch({"name": list(parts)})

    for name in {row["name"] for row in tables.rows.mapInArrow(write, "name string").collect()}:
        for file in (folder / name).children():
            if file.name.startswith("."):
                file.remove()
        (folder / name / "_SUCCESS").write_bytes(b"")


def write_part(part: pa.Table, table: Location, number: int) -> None:
    table.make_folder()
    draft, files = table / f".{uuid.uuid4().hex}", table.filesystem
    options = {"row_group_size": ROWS_PER_GROUP, "dictionary_pagesize_limit": DICTIONARY_BYTES}
    pq.write_table(part, draft.path, filesystem=files, store_schema=False, write_statistics=False, **options)
    files.move(draft.path, (table / f"part-{number:05}.parquet").path)
