"""Logs that Spark splits and prunes: large CSV, JSON and Parquet files, and its own tables."""

import re
from collections.abc import Callable
from typing import NamedTuple

import polars as pl
import pyarrow as pa
import webencodings
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StringType, StructField, StructType

from clickalign.config.sources import ClickSource
from clickalign.formats.delimited import rows_of_lines, sniff_layout
from clickalign.formats.files import head
from clickalign.formats.log import (
    RECORD_FORMATS,
    click_converter,
    format_of_columns,
    log_format,
    open_log,
    used_columns,
)
from clickalign.formats.packed import COMPRESSED, Member
from clickalign.formats.records import (
    NO_RECORD,
    NOT_JSON,
    frame_of_records,
    has_record_lines,
    records_of_lines,
)
from clickalign.formats.tables import Table, text_frame
from clickalign.pipeline.ingest.readers import spark_table
from clickalign.storage import Location

SPLIT_BYTES = 1 << 25
SCAN_SETTINGS = {
    # Splits that do not depend on the number of cores give the same batches on any cluster.
    "spark.sql.files.maxPartitionBytes": str(SPLIT_BYTES // 2),
    "spark.sql.files.minPartitionNum": "1",
    "spark.sql.legacy.parquet.nanosAsLong": "true",
}
_CORRUPT = "_corrupt_record"


class Scan(NamedTuple):
    rows: DataFrame
    clicks: Callable[[pa.RecordBatch], pl.DataFrame]
    """Turns a batch of the rows into cleaned clicks."""


def scan_file(spark: SparkSession, file: Location, source: ClickSource) -> Scan | None:
    """None for a file that Spark cannot split: a compressed one, UTF-16, a workbook or one JSON document."""
    if isinstance(file, Member) or COMPRESSED.search(file.name.lower()):
        return None
    format = log_format(file, source)
    if format == "parquet" or file.name.endswith(".parquet"):
        table = open_log(file, "parquet", source)[0]
        return _scan_columns(spark.read.parquet(file.spark_uri), table, format, source)
    with file.open() as stream:
        if format in ("xlsx", "feed") or b"\0" in stream.read(8):
            return None
    lines = spark.read.text(file.spark_uri)
    if format == "csv":
        return _scan_delimited(lines, file, source)
    return _scan_records(lines, file, format, source) if has_record_lines(file, source.encoding) else None


def scan_table(spark: SparkSession, source: ClickSource) -> Scan:
    rows, table = spark_table(spark, str(source.table))
    return _scan_columns(rows, table, source.format or format_of_columns(rows.columns), source)


def _scan_columns(rows: DataFrame, table: Table, format: str | None, source: ClickSource) -> Scan:
    if format in RECORD_FORMATS:
        clicks = RECORD_FORMATS[format]
        return Scan(rows, lambda batch: clicks([("", record) for record in batch.to_pylist()], source))
    convert, used = click_converter(table, source), used_columns(table, source)
    wanted = [name for name in rows.columns if any(f"{each}.".startswith(f"{name}.") for each in used)]
    return Scan(rows.select(*(f"`{name}`" for name in wanted)), lambda batch: convert(text_frame(batch)))


def _scan_delimited(lines: DataFrame, file: Location, source: ClickSource) -> Scan:
    layout, convert = sniff_layout(file, source), click_converter(open_log(file, "csv", source)[0], source)
    above = re.split(r"\r\n?|\n", head(file, source.encoding))[: layout.first_line - 1]

    def clicks(batch: pa.RecordBatch) -> pl.DataFrame:
        below = _decoded(batch, source.encoding, layout.first_line).filter(~pl.col("text").is_in(above))
        return convert(rows_of_lines(below, layout))

    return Scan(lines.select(F.col("value").cast("binary")), clicks)


def _scan_records(lines: DataFrame, file: Location, format: str, source: ClickSource) -> Scan:
    """Spark parses the records when the fields in use are flat, and passes over the others."""
    raw, encoding = lines.select(F.col("value").cast("binary")), source.encoding
    if format in RECORD_FORMATS:
        clicks = RECORD_FORMATS[format]
        return Scan(raw, lambda batch: clicks(records_of_lines(_decoded(batch, encoding)), source))
    table = open_log(file, format, source)[0]
    convert, used = click_converter(table, source), used_columns(table, source)
    if encoding != "utf-8" or any("." in name or table.sample.schema[name] != pl.String for name in used):
        return Scan(raw, lambda batch: convert(frame_of_records(records_of_lines(_decoded(batch, encoding)))))
    schema = StructType([StructField(name, StringType()) for name in (*used, _CORRUPT)])
    filled = lines.where(~F.col("value").rlike(NO_RECORD))
    parsed = filled.select(
        F.from_json("value", schema, {"allowUnquotedControlChars": "true"}).alias("record")
    )
    fault = F.when(F.col("record")[_CORRUPT].isNotNull(), NOT_JSON)
    rows = parsed.select(*(F.col("record")[name].alias(name) for name in used), fault.alias("_dropped"))
    return Scan(rows, lambda batch: convert(pl.DataFrame(batch).with_columns(_place=pl.lit(None, pl.String))))


def _decoded(batch: pa.RecordBatch, encoding: str, first_line: int = 1) -> pl.DataFrame:
    """As `line_blocks` gives them, but a split does not know its lines' numbers in the file."""
    text = webencodings.decode(b"\n".join(batch["value"].to_pylist()), encoding, "mark")[0]
    lines = pl.Series("text", [text]).str.split("\n").explode().to_frame()
    return lines.with_columns(line=pl.int_range(pl.len()) + first_line)
