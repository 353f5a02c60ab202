"""A shuffle of whole Arrow tables. Spark moves a few large values, where it would take every row apart."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from clickalign.pipeline.spark.partitions import Partitioned
from clickalign.storage import Location

_WRITING = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


class Routed(NamedTuple):
    """`route` gives the rows of a batch that are to be sent, and the bucket of each. A row may go to several."""

    table: Location
    route: Callable[[pa.RecordBatch], tuple[NDArray[np.int64], NDArray[np.int64]]]
    columns: list[str] | None = None

    def empty(self) -> pa.Table:
        table = self.table.read_schema().empty_table()
        return table.select(self.columns or table.column_names)

    def packed(self, file: Location, buckets: int) -> Iterator[tuple[int, pa.Array]]:
        """Each bucket with its rows of a batch, as one binary value."""
        for batch in file.read_batches(self.columns):
            rows, bucket = self.route(batch)
            order = np.argsort(bucket.astype(np.min_scalar_type(buckets)), kind="stable")
            for number, chosen in enumerate(np.split(rows[order], np.cumsum(np.bincount(bucket)))):
                if len(chosen):
                    sink = pa.BufferOutputStream()
                    with pa.ipc.new_stream(sink, batch.schema, options=_WRITING) as stream:
                        stream.write_batch(batch.take(chosen))
                    yield number, pa.array([memoryview(sink.getvalue())], pa.binary())


def in_buckets(
    spark: SparkSession,
    inputs: Sequence[Routed],
    buckets: int,
    function: Callable[..., Mapping[str, pa.Table]],
) -> Partitioned:
    """Calls `function` for each bucket, with its rows of each input."""
    keys, tasks = _partition_keys(spark, buckets), max(buckets // 2, spark.sparkContext.defaultParallelism)
    files = [(number, file) for number, each in enumerate(inputs) for file in each.table.files()]
    empty = [each.empty() for each in inputs]

    def send(ids: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for task in (task for batch in ids for task in batch["id"].to_pylist()):
            for number, file in files[task::tasks]:
                for bucket, rows in inputs[number].packed(file, buckets):
                    yield pa.record_batch({"key": [keys[bucket]], "input": [number], "rows": rows})

    def receive(packed: pa.Table) -> Mapping[str, pa.Table]:
        tables = [[table] for table in empty]
        for number, rows in zip(packed["input"].to_pylist(), packed["rows"], strict=True):
            tables[number].append(pa.ipc.open_stream(rows.as_buffer()).read_all())
        return function(*map(pa.concat_tables, tables))

    sent = spark.range(tasks, numPartitions=tasks).mapInArrow(send, "key long, input long, rows binary")
    return Partitioned(sent.repartition(buckets, "key"), receive)


def _partition_keys(spark: SparkSession, partitions: int) -> list[int]:
    """For each partition, a number that Spark's hash sends there."""
    tried = spark.range(40 * partitions, numPartitions=1)
    keys = dict(map(tuple, tried.select(F.pmod(F.hash("id"), F.lit(partitions)), "id").collect()))
    return [keys[partition] for partition in range(partitions)]
