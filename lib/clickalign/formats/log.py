"""A click log's files, each with the way to read its clicks. Nothing here needs Spark."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

import polars as pl
import pyarrow.parquet as pq

from clickalign.config.sources import ClickColumns, ClickSource
from clickalign.errors import UserError
from clickalign.formats import search_console
from clickalign.formats.algolia import ALGOLIA
from clickalign.formats.clicks import NOT_A_CLICK, RATIOS, clean_clicks
from clickalign.formats.files import TABLES, Reader, Share, files_of, format_of, head
from clickalign.formats.ga4 import GA4
from clickalign.formats.log_columns import CLICK_EVENT, NEGATED_CLICK, log_columns, usual_column
from clickalign.formats.log_values import date_format_of
from clickalign.formats.records import RECORDS_IN_BATCH, Record, read_records
from clickalign.formats.retail import RETAIL
from clickalign.formats.tables import SAMPLE_ROWS, Converter, Table, first_value, open_table, plain_name
from clickalign.formats.ubi import UBI
from clickalign.storage import Location

Rows = Callable[[Share], Iterator[pl.DataFrame]]
_EVENT_FORMATS = {"ubi": UBI, "ga4": GA4, "retail": RETAIL, "algolia": ALGOLIA}
_MARKS = {name: each.marks for name, each in _EVENT_FORMATS.items()} | {
    "search-console": search_console.MARKS
}
RECORD_FORMATS: dict[str, Callable[[Iterable[Record], ClickSource], pl.DataFrame]] = {
    **{name: each.clicks for name, each in _EVENT_FORMATS.items()},
    "search-console": search_console.search_console_clicks,
}
# JSON leaves out empty fields, so the first records may not show the query's.
BLOCKS_TO_FIND_QUERY = 8


def click_readers(source: ClickSource) -> Iterator[Reader]:
    return (click_reader(file, source) for file in files_of(source))


def click_reader(file: Location, source: ClickSource) -> Reader:
    format = log_format(file, source)
    if format in RECORD_FORMATS:
        clicks, alone = RECORD_FORMATS[format], source.model_copy(update={"path": [str(file)]})
        return Reader(file, lambda share: (clicks(batch, alone) for batch in _records(file, source, share)))
    table, rows = open_log(file, format, source)
    convert = click_converter(table, source)
    return Reader(file, lambda share: map(convert, rows(share)))


def log_tables(source: ClickSource) -> Iterator[Table]:
    formats = ((file, log_format(file, source)) for file in files_of(source))
    return (open_log(file, format, source)[0] for file, format in formats if format in TABLES)


def log_format(file: Location, source: ClickSource) -> str:
    format = source.format or format_of(file, source)
    if format not in (*TABLES, *RECORD_FORMATS):
        raise UserError(f"{file} looks like a catalog ({format}), not a click log. List it under graph.")
    if source.format is None and format == "json":
        return format_shown_by(head(file, source.encoding)) or format
    if source.format is None and format == "parquet" and file.name.endswith(".parquet"):
        return format_of_columns(open_table(file, format, source)[0].columns) or format
    return format


def format_shown_by(start: str) -> str | None:
    return next((name for name, marks in _MARKS.items() if re.search(marks, start)), None)


def format_of_columns(columns: Iterable[str]) -> str | None:
    """For Parquet and Spark's tables. Those that an export has flattened are plain tables."""
    found = format_shown_by(" ".join(f'"{name.partition(".")[0]}":' for name in columns))
    return found if found in ("ga4", "retail") else None


def _records(file: Location, source: ClickSource, share: Share) -> Iterator[Iterable[Record]]:
    if not file.name.endswith(".parquet"):
        yield from read_records(file, source.encoding, share)
    elif share.index == 0:
        with pq.ParquetFile(file.path, filesystem=file.filesystem) as parquet:
            for number, batch in enumerate(parquet.iter_batches(RECORDS_IN_BATCH)):
                rows = enumerate(batch.to_pylist(), number * RECORDS_IN_BATCH + 1)
                yield [(f"row {row}", record) for row, record in rows]


def open_log(file: Location, format: str, source: ClickSource) -> tuple[Table, Rows]:
    table, rows = open_table(file, format, source)

    def has_query(table: Table) -> bool:
        return bool(
            table.find(source.columns.query) if source.columns.query else usual_column(table, "query")
        )

    if table.fixed_columns or has_query(table):
        return table, rows
    if table.find("is_anonymized_query"):
        return replace(table, sample=table.sample.with_columns(query=pl.lit(None, pl.String))), rows
    later = (
        replace(table, sample=frame.tail(SAMPLE_ROWS))
        for frame in islice(rows(Share()), BLOCKS_TO_FIND_QUERY)
    )
    return next(filter(has_query, later), table), rows


def click_converter(table: Table, source: ClickSource) -> Converter:
    """Settles the columns and the date format, and gives the function from rows to clicks."""
    columns, screen = log_columns(table, source), table.screen(source)
    date_format = source.date_format
    if columns.date and not date_format:
        date_format = date_format_of(table.cells(columns.date), table.name)
    return lambda rows: clean_clicks(
        _only_clicks(screen(rows), columns, source), columns, date_format, source.base_url
    )


def used_columns(table: Table, source: ClickSource) -> list[str]:
    """A counted and dated row is told from its repeats by all its cells."""
    columns = log_columns(table, source)
    named = {name for _, name in columns} | {table.find(name) for name in source.where}
    telling = bool(columns.clicks and columns.date)
    return [name for name in table.columns if name in named or (telling and plain_name(name) not in RATIOS)]


def _only_clicks(rows: pl.DataFrame, columns: ClickColumns, source: ClickSource) -> pl.DataFrame:
    if not columns.event:
        return rows
    event = first_value(rows, columns.event).fill_null("").str.strip_chars()
    usual = event.str.contains(CLICK_EVENT) & ~event.str.contains(NEGATED_CLICK)
    is_click = event.is_in(source.actions) if source.actions else usual
    return rows.with_columns(_dropped=pl.coalesce("_dropped", pl.when(~is_click).then(pl.lit(NOT_A_CLICK))))
