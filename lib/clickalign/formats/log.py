"""A click log's rows, checked and cleaned. Nothing here needs Spark."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from clickalign.config.sources import ClickColumns, ClickSource
from clickalign.errors import UserError
from clickalign.formats.files import TABLES, Reader, files_of, format_of
from clickalign.formats.log_columns import click_columns
from clickalign.formats.log_values import count_of, date_format_of, date_of
from clickalign.formats.privacy import EMAIL, HOLDS_EMAIL, private_numbers
from clickalign.formats.tables import Converter, Table, first_value, from_base, open_table, per_distinct
from clickalign.formats.ubi import read_ubi
from clickalign.storage import Location
from clickalign.text.tokens import normalise
from clickalign.text.urls import canonical_url

MAX_QUERY = 300
MAX_URL = 2_000
CLICK_COLUMNS = pl.Schema(
    {
        "query": pl.String,
        "text": pl.String,
        "url": pl.String,
        "clicks": pl.Int64,
        "date": pl.Date,
        "number": pl.String,
        "place": pl.String,
        "dropped": pl.String,
    }
)
"""`number` is what makes the query private, unless it is one of the catalog's codes."""


def click_readers(source: ClickSource) -> Iterator[Reader]:
    """For the source's tables. Its UBI files have `ubi_readers`."""
    return (_reader(file, format, source) for file, format in _formats(source) if format != "ubi")


def ubi_readers(source: ClickSource) -> Iterator[Reader]:
    return (
        Reader(file, partial(read_ubi, file, source)) for file, format in _formats(source) if format == "ubi"
    )


def ubi_clicks(events: pl.DataFrame) -> pl.DataFrame:
    """The clicks of UBI events that have been given their queries."""
    clicks = clean_clicks(events, ClickColumns(query="query", url="url", date="date"), None, None)
    return clicks.with_columns(events["file"])


def log_tables(source: ClickSource) -> Iterator[Table]:
    return (open_table(file, format, source)[0] for file, format in _formats(source) if format in TABLES)


def _formats(source: ClickSource) -> Iterator[tuple[Location, str]]:
    return ((file, source.format or format_of(file, source)) for file in files_of(source))


def _reader(file: Location, format: str, source: ClickSource) -> Reader:
    if format not in TABLES:
        raise UserError(f"{file} looks like a catalog ({format}), not a click log. List it under graph.")
    table, rows = open_table(file, format, source)
    convert = click_converter(table, source)
    return Reader(file, lambda share: map(convert, rows(share)))


def click_converter(table: Table, source: ClickSource) -> Converter:
    """Settles the columns and the date format, and gives the function from rows to clicks."""
    columns, screen = click_columns(table, source.columns), table.screen(source)
    date_format = source.date_format
    if columns.date and not date_format:
        date_format = date_format_of(table.cells(columns.date), table.name)
    convert = partial(clean_clicks, columns=columns, date_format=date_format, base_url=source.base_url)
    return lambda rows: convert(screen(rows))


def clean_clicks(
    rows: pl.DataFrame, columns: ClickColumns, date_format: str | None, base_url: str | None
) -> pl.DataFrame:
    """Only the four named columns are read, so user, client and session ids go no further."""
    absent = {"clicks": pl.lit("1"), "date": pl.lit(None, pl.String)}
    cells = rows.select(
        place="_place",
        dropped="_dropped",
        **{role: first_value(rows, name) if name else absent[role] for role, name in columns},
    )
    query, url = pl.col("query"), pl.col("url")
    cells = cells.with_columns(from_base(url, base_url))
    days = cells.select(pl.col("date").unique()).with_columns(day=date_of(pl.col("date"), date_format))
    cells = cells.join(days, on="date", how="left", maintain_order="left").with_columns(
        text=per_distinct(cells["query"].str.head(MAX_QUERY), normalise),
        url=per_distinct(cells["url"].str.head(MAX_URL + 1), canonical_url),
        long_url=url.str.len_chars() > MAX_URL,
        clicks=count_of(pl.col("clicks")),
        number=private_numbers(cells["query"].str.head(MAX_QUERY)),
    )
    faults = {
        "malformed: clicks is not a whole number": pl.col("clicks").is_null(),
        "malformed: unreadable date": pl.col("day").is_null() & (pl.col("date").str.strip_chars() != ""),
        "no query": query.fill_null("").str.strip_chars() == "",
        "no click": (pl.col("clicks") == 0) | url.fill_null("").is_in(["", "\\N", "NULL"]),
        "query too long": query.str.len_chars() > MAX_QUERY,
        "URL too long": pl.col("long_url"),
        HOLDS_EMAIL: query.str.contains(EMAIL) | url.str.contains(EMAIL),
        "query has no word": pl.col("text") == "",
    }
    reasons = (pl.when(test).then(pl.lit(reason)) for reason, test in faults.items())
    judged = cells.with_columns(dropped=pl.coalesce("dropped", *reasons), date="day")
    return emptied(judged)


def emptied(clicks: pl.DataFrame) -> pl.DataFrame:
    """Dropped rows keep only their place and reason."""
    good = pl.col("dropped").is_null()
    return clicks.select(
        name if name in ("place", "dropped") else pl.when(good).then(name) for name in CLICK_COLUMNS
    )
