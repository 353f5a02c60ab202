"""Runs the readers on Spark's executors."""

import math
from collections.abc import Callable, Iterable, Iterator

import polars as pl
import pyarrow as pa
from pyspark.errors import AnalysisException, ParseException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from clickalign.errors import UserError
from clickalign.formats.files import BLOCK_BYTES, Reader, Share
from clickalign.formats.packed import COMPRESSED
from clickalign.formats.tables import SAMPLE_ROWS, Converter, Table, text_frame

MAX_SHARES = 32
"""Each task streams the whole file, and beyond this many the streaming takes longer than the parsing."""

_USUAL_COMPRESSION = 6
_TYPES = {pl.String: pa.string(), pl.Boolean: pa.bool_(), pl.Int64: pa.int64(), pl.Date: pa.date32()}


def map_frames(
    rows: DataFrame, function: Callable[[pa.RecordBatch], Iterable[pl.DataFrame]], columns: pl.Schema
) -> DataFrame:
    """`mapInArrow` for a function that yields polars frames."""
    schema = pa.schema((name, _TYPES[kind.base_type()]) for name, kind in columns.items())

    def run(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for frame in function(batch):
                yield from frame.select(schema.names).to_arrow().cast(schema).to_batches()

    return rows.mapInArrow(run, from_arrow_schema(schema))


def with_file(columns: pl.Schema) -> pl.Schema:
    return pl.Schema({**columns, "file": pl.String()})


def read_files(spark: SparkSession, readers: Iterable[Reader], columns: pl.Schema) -> DataFrame:
    """The readers' rows, with their `file` unless `columns` has it. Big files are shared out, small ones grouped."""
    cores = spark.sparkContext.defaultParallelism
    tasks = [(reader, share) for reader in readers for share in _shares(reader, cores)]
    count = max(1, min(len(tasks), 2 * cores))

    def read(batch: pa.RecordBatch) -> Iterator[pl.DataFrame]:
        for partition in batch["id"].to_pylist():
            for reader, share in tasks[partition::count]:
                name = pl.col("file") if "file" in columns else pl.lit(str(reader.file))
                yield from (frame.with_columns(file=name) for frame in reader.read(share))

    return map_frames(spark.range(count, numPartitions=count), read, with_file(columns))


def _shares(reader: Reader, cores: int) -> list[Share]:
    if not reader.divisible:
        return [Share()]
    size = reader.file.info().size * (_USUAL_COMPRESSION if COMPRESSED.search(reader.file.name) else 1)
    count = max(1, min(cores, MAX_SHARES, math.ceil(size / (2 * BLOCK_BYTES))))
    return [Share(index, count) for index in range(count)]


def spark_table(spark: SparkSession, name: str) -> tuple[DataFrame, Table]:
    """Its rows, and what the first of them show."""
    try:
        rows = spark.table(name)
        schema = to_arrow_schema(rows.schema)
    except (AnalysisException, ParseException) as error:
        raise UserError(
            f'Spark has no table "{name}". Check the name, and the catalog in spark.conf.'
        ) from error
    first = [row.asDict(recursive=True) for row in rows.take(SAMPLE_ROWS)]
    return rows, Table(name, text_frame(pa.Table.from_pylist(first, schema)))


def read_spark_table(
    spark: SparkSession, name: str, converter: Callable[[Table], Converter], columns: pl.Schema
) -> DataFrame:
    rows, table = spark_table(spark, name)
    convert = converter(table)
    return map_frames(
        rows, lambda batch: [convert(text_frame(batch)).with_columns(file=pl.lit(name))], with_file(columns)
    )
