"""Parsing a table of queries in Spark."""

import pickle
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import StructField, StructType

from clickalign.errors import UserError
from clickalign.model.parser import Parser
from clickalign.storage import Location

_TEXT, _SCORES = pa.string(), pa.map_(pa.string(), pa.float64())
_LINK = [("value", _TEXT), ("entity", _TEXT), ("score", pa.float64())]
_SPAN = [("start", pa.int32()), ("end", pa.int32())]
_PLACE = [("slot", _TEXT), *_SPAN, ("text", _TEXT)]
_SLOT = pa.struct([*_PLACE, *_LINK, ("alternatives", pa.list_(pa.struct(_LINK)))])
_AMOUNTS = [("min", pa.float64()), ("max", pa.float64()), ("unit", _TEXT)]
_QUANTITY = pa.struct([*_SPAN, ("relation", _TEXT), *_AMOUNTS])
PARSE = pa.struct(
    [
        ("corrected", _TEXT),
        ("explicit", _SCORES),
        ("implicit", _SCORES),
        ("slots", pa.list_(_SLOT)),
        ("likely", pa.map_(_TEXT, pa.list_(pa.struct(_LINK)))),
        ("quantities", pa.list_(_QUANTITY)),
        ("error", _TEXT),
    ]
)

_UNREADABLE = re.compile(
    r"MALFORMED_RECORD_IN_PARSING|CANNOT_READ_FILE_FOOTER|UNABLE_TO_INFER_SCHEMA|Malformed records"
)
_CSV = {"header": "true", "mode": "FAILFAST"}
_READERS: dict[str, tuple[str, dict[str, str]]] = {
    ".parquet": ("parquet", {}),
    ".csv": ("csv", _CSV | {"escape": '"', "multiLine": "true"}),
    ".tsv": ("csv", _CSV | {"sep": "\t", "quote": ""}),
    ".jsonl": ("json", {"mode": "FAILFAST", "primitivesAsString": "true"}),
    ".txt": ("text", {}),
}


def parse_queries(queries: DataFrame, model: str | Path, column: str = "query") -> DataFrame:
    """The table with a column added for each key of a parse. A null is read as an empty query.

    The model goes to the executors with the function, as Spark Connect allows, so they never read its folder.
    """
    if column not in queries.columns:
        raise UserError(
            f'The table has no column "{column}"; it has {", ".join(queries.columns)}. Name the column of queries.'
        )
    if taken := [name for name in queries.columns if name.lower() in PARSE.names]:
        raise UserError(f'The table already has a column "{taken[0]}", which the parse adds. Rename it.')
    packed = pickle.dumps(Parser.load(model))

    # mapInArrow takes a dot in a column's name for a field, so the columns pass through under their numbers.
    numbered = queries.toDF(*(f"_{number}" for number in range(len(queries.columns))))
    added = [StructField(field.name, from_arrow_type(field.type)) for field in PARSE]
    schema = StructType([*numbered.schema, *added])
    names = schema.names

    def parse(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        parser = _unpacked(packed)
        for batch in batches:
            texts = ((text or b"").decode(errors="replace") for text in batch["text"].to_pylist())
            parses = pa.array([parser.parse(text) for text in texts], PARSE)
            yield pa.RecordBatch.from_arrays([*batch.columns[:-1], *parses.flatten()], names)

    # As bytes, since Spark lets a string hold some that are no UTF-8.
    text = F.col(names[queries.columns.index(column)]).cast("string").cast("binary")
    return numbered.withColumn("text", text).mapInArrow(parse, schema).toDF(*queries.columns, *PARSE.names)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Parser:
    """A worker keeps its parser, and what that remembers, from task to task."""
    return pickle.loads(packed)


def parse_table(spark: SparkSession, table: str, model: str, out: str, column: str) -> None:
    """From files, or a table in Spark's catalog, to a new Parquet folder."""
    if Location.of(out).exists():
        raise UserError(f"{out} exists already. Remove it, or choose another --out.")
    try:
        # Parsing costs far more than a shuffle, so even one file is worth spreading.
        spread = _read(spark, table, column).hint("rebalance")
        parse_queries(spread, model, column).write.parquet(Location.of(out).hadoop_uri)
    except (PySparkException, Py4JError) as error:
        if not (fault := _UNREADABLE.search(str(error))):
            raise
        if not Location.of(out).children():
            Location.of(out).remove()
        raise UserError(
            f"{table} is malformed ({fault[0]}). Mend it, or pass a DataFrame to parse_queries."
        ) from error


def _read(spark: SparkSession, table: str, column: str) -> DataFrame:
    place = Location.of(table)
    if not place.exists() and table.replace(".", "_").isidentifier() and spark.catalog.tableExists(table):
        return spark.read.table(table)
    files = place.files()
    suffix = Path(files[0].name.lower().removesuffix(".gz")).suffix
    if suffix not in _READERS:
        raise UserError(f"{files[0]} has none of the endings {', '.join(_READERS)}. Rename it.")
    format, options = _READERS[suffix]
    paths = [place.spark_uri] if place.exists() else [file.spark_uri for file in files]
    queries = spark.read.options(**options).load(paths, format)
    return queries.withColumnRenamed("value", column) if format == "text" else queries
