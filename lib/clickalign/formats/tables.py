"""Any table as frames of text cells, with each row's `_place` and the reason why it is `_dropped`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from clickalign.config.sources import Source
from clickalign.errors import UserError
from clickalign.formats.delimited import read_delimited, sniff_layout
from clickalign.formats.feeds import read_feed
from clickalign.formats.files import HEAD_BYTES, Share
from clickalign.formats.header import check_width
from clickalign.formats.records import frame_of_records, read_records
from clickalign.formats.workbooks import read_workbook, workbook_header
from clickalign.storage import Location

ROWS_IN_BATCH = 50_000
SAMPLE_ROWS = 2_000
SAMPLE_BATCHES = 8
LEFT_OUT = "left out by where"
Converter = Callable[[pl.DataFrame], pl.DataFrame]


@dataclass(frozen=True)
class Table:
    name: str
    sample: pl.DataFrame
    has_header: bool = True
    fixed_columns: bool = True

    @property
    def columns(self) -> list[str]:
        return data_columns(self.sample)

    def cells(self, column: str) -> pl.Series:
        """The sample's filled cells."""
        rows = self.sample[[column, "_dropped"]].filter(pl.col("_dropped").is_null())
        return rows.select(first_value(rows, column).str.strip_chars().replace("", None).drop_nulls())[column]

    def find(self, name: str) -> str | None:
        """The column of that name, whatever its case, spaces and punctuation."""
        alike = (column for column in self.columns if plain_name(column) == plain_name(name))
        return name if name in self.columns else next(alike, None)

    def require(self, name: str, setting: str) -> str:
        if found := self.find(name):
            return found
        raise UserError(
            f'{self.name} has no column "{name}"; it has {", ".join(self.columns)}. Set {setting}.'
        )

    def screen(self, source: Source) -> Converter:
        """Applies the source's `where`, and adds the sample's columns that a batch of JSON records lacks."""
        where = {self.require(name, "where"): values for name, values in source.where.items()}
        return partial(_screened, self.columns, where)


def _screened(columns: list[str], where: dict[str, list[str]], rows: pl.DataFrame) -> pl.DataFrame:
    present = set(rows.columns)
    rows = rows.with_columns(pl.lit(None, pl.String).alias(c) for c in columns if c not in present)
    for name, values in where.items():
        cell = pl.col(name)
        passes = (
            cell.list.eval(pl.element().is_in(values)).list.any()
            if rows.schema[name] == pl.List
            else cell.is_in(values)
        )
        rows = rows.with_columns(
            _dropped=pl.coalesce("_dropped", pl.when(~passes.fill_null(False)).then(pl.lit(LEFT_OUT)))
        )
    return rows


def data_columns(rows: pl.DataFrame) -> list[str]:
    return [name for name in rows.columns if name not in ("_place", "_dropped")]


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def open_table(
    file: Location, format: str, source: Source
) -> tuple[Table, Callable[[Share], Iterator[pl.DataFrame]]]:
    """What the start of the file shows, and the way to read its rows."""
    has_header = True
    if format == "csv":
        layout = sniff_layout(file, source)
        read, has_header = partial(read_delimited, file, source.encoding, layout), layout.header is not None
    elif format == "xlsx":
        read, has_header = (
            partial(read_workbook, file, source),
            workbook_header(file, source).cells is not None,
        )
    elif format == "parquet":
        read = partial(_read_parquet, file)
    elif format == "feed":
        read = partial(_read_feed, file)
    else:
        read = partial(_read_json, file, source.encoding)
    sample = _first_rows(read(Share(block_bytes=HEAD_BYTES)))
    if not data_columns(sample):
        kind = "RSS item or Atom entry" if format == "feed" else f"{format} record"
        raise UserError(f"{file} holds no readable {kind}. Export it again, or set the source's format.")
    check_width(file, len(data_columns(sample)))
    return Table(str(file), sample, has_header, fixed_columns=format not in ("json", "feed")), read


def _first_rows(batches: Iterator[pl.DataFrame]) -> pl.DataFrame:
    """Long rows fill a batch soon, and records may show a column only later."""
    frames = [pl.DataFrame(schema={"_place": pl.String, "_dropped": pl.String})]
    for frame in islice((frame for frame in batches if data_columns(frame)), SAMPLE_BATCHES):
        frames.append(frame)
        if sum(map(len, frames)) >= SAMPLE_ROWS:
            break
    lists = {name for frame in frames for name, kind in frame.schema.items() if kind == pl.List}
    alike = (
        frame.with_columns(pl.concat_list(name).list.drop_nulls() for name in lists & set(frame.columns))
        for frame in frames
    )
    return pl.concat(alike, how="diagonal").head(SAMPLE_ROWS)


def _read_feed(file: Location, share: Share) -> Iterator[pl.DataFrame]:
    return (frame_of_records(batch, file) for batch in read_feed(file, share))


def _read_json(file: Location, encoding: str, share: Share) -> Iterator[pl.DataFrame]:
    return (frame_of_records(batch, file) for batch in read_records(file, encoding, share))


def _read_parquet(file: Location, share: Share) -> Iterator[pl.DataFrame]:
    try:
        parquet = pq.ParquetFile(file.path, filesystem=file.filesystem)
    except (OSError, pa.ArrowInvalid) as error:
        raise UserError(f"{file} cannot be read as Parquet: {error}") from error
    size, first = min(ROWS_IN_BATCH, max(share.block_bytes // 64, 1)), 1
    if not parquet.metadata.num_rows:
        yield text_frame(parquet.schema_arrow.empty_table())
    for group in range(parquet.num_row_groups):
        row = first
        for batch in parquet.iter_batches(size, [group]) if share.holds(group) else ():
            yield text_frame(batch).with_columns(_place=pl.format("row {}", pl.int_range(pl.len()) + row))
            row += batch.num_rows
        first += parquet.metadata.row_group(group).num_rows


def text_frame(batch: pa.RecordBatch | pa.Table) -> pl.DataFrame:
    """Typed Arrow rows in the form that the other tables have."""
    columns = []
    for field, values in zip(batch.schema, batch.columns, strict=True):
        if pa.types.is_nested(field.type):
            flat = frame_of_records(("", {field.name: value}) for value in values.to_pylist())
            columns += flat.select(data_columns(flat)).get_columns()
        elif pa.types.is_floating(field.type):
            columns.append(
                pl.Series(field.name, values).fill_nan(None).cast(pl.String).str.strip_suffix(".0")
            )
        elif not (pa.types.is_binary(field.type) or pa.types.is_duration(field.type)):
            columns.append(pl.Series(field.name, values).cast(pl.String))
    blank = pl.repeat(None, batch.num_rows, dtype=pl.String, eager=True)
    return pl.DataFrame([*columns, blank.alias("_place"), blank.alias("_dropped")])


def first_value(rows: pl.DataFrame, column: str) -> pl.Expr:
    """The cell, or the first item of a cell that is a list."""
    return pl.col(column).list.first() if rows.schema[column] == pl.List else pl.col(column)


def from_base(cell: pl.Expr, base_url: str | None) -> pl.Expr:
    """Completes a cell that is a path such as /shoes/7."""
    return cell.str.replace(r"^\s*/([^/\s]|$)", base_url.rstrip("/") + "/${1}") if base_url else cell


def per_distinct(values: pl.Series, function: Callable[[str], str | None]) -> pl.Series:
    """`function` of each value, called once for equal values."""
    distinct = values.drop_nulls().unique()
    results = pl.Series([function(value) for value in distinct.to_list()], dtype=pl.String)
    return values.replace_strict(distinct, results, default=None, return_dtype=pl.String)
