"""The rows of any click log, checked and cleaned. Nothing here needs Spark."""

import polars as pl

from clickalign.config.sources import ClickColumns
from clickalign.formats.log_values import count_of, date_of
from clickalign.formats.privacy import (
    EMAIL,
    EMAIL_IN_URL,
    HOLDS_EMAIL,
    HOLDS_NUMBER,
    HOLDS_URL,
    PASTED_URL,
    private_numbers,
)
from clickalign.formats.tables import data_columns, first_value, from_base, per_distinct, plain_name
from clickalign.text.escapes import unescape_query
from clickalign.text.tokens import normalise
from clickalign.text.urls import canonical_url

MAX_QUERY = 300
MAX_URL = 2_000
NO_QUERY, NOT_A_CLICK, REPEAT = "no query", "event is not a click", "repeat of another row"
CLICK_COLUMNS = pl.Schema(
    {
        "query": pl.String,
        "text": pl.String,
        "url": pl.String,
        "clicks": pl.Int64,
        "date": pl.Date,
        "number": pl.String,
        "identity": pl.Int64,
        "once": pl.Boolean,
        "search": pl.Int64,
        "time": pl.Int64,
        "is_search": pl.Boolean,
        "place": pl.String,
        "dropped": pl.String,
    }
)
"""`number` is what makes the query private, unless it is one of the catalog's codes.

Rows of one query, page and day that share an `identity` are repeats: a visitor's, which count `once`, or else a
counted row's, when they are in different files. A click with no query takes that of the row that `is_search` and
has its `search`: the last before it, where they have a `time`.
"""

_NOBODY = [
    "",
    "-",
    "0",
    "-1",
    "\\n",
    "null",
    "none",
    "nan",
    "n/a",
    "undefined",
    "unknown",
    "anonymous",
    "guest",
    "(not set)",
]
# Each export rounds these anew.
RATIOS = ("ctr", "position", "avgposition", "averageposition")
_EVENT_COLUMNS = {"_search": pl.String, "_time": pl.Int64, "_is_search": pl.Boolean}


def clean_clicks(
    rows: pl.DataFrame, columns: ClickColumns, date_format: str | None, base_url: str | None
) -> pl.DataFrame:
    """Of a visitor's id only a digest goes further, and that differs from page to page and day to day."""
    absent = {"clicks": pl.lit("1")}
    cells = rows.select(
        *(
            pl.col(name) if name in rows else pl.lit(None, kind).alias(name)
            for name, kind in _EVENT_COLUMNS.items()
        ),
        place="_place",
        dropped="_dropped",
        cells=_digest_of_cells(rows, columns),
        **{
            role: first_value(rows, name) if name else absent.get(role, pl.lit(None, pl.String))
            for role, name in columns
        },
    )
    days = cells.select(pl.col("date").unique()).with_columns(day=date_of(pl.col("date"), date_format))
    counts = cells.select(pl.col("clicks").unique()).with_columns(count=count_of(pl.col("clicks")))
    for name, values in (("date", days), ("clicks", counts)):
        cells = cells.join(values, on=name, how="left", maintain_order="left")
    query, url, is_search = pl.col("query"), pl.col("url"), pl.col("is_search")
    cells = cells.with_columns(
        from_base(url, base_url),
        query=pl.when(query.str.strip_chars() != "").then(query),
        search=_digest(pl.col("_search")),
        time="_time",
        is_search=pl.col("_is_search").fill_null(False),
    )
    cells = _judged(
        cells,
        {
            "malformed: clicks is not a whole number": pl.col("count").is_null(),
            "malformed: unreadable date": pl.col("day").is_null() & (pl.col("date").str.strip_chars() != ""),
            NO_QUERY: query.is_null() & pl.col("search").is_null(),
            "no click": ~is_search
            & ((pl.col("count") == 0) | url.fill_null("").str.strip_chars().is_in(["", "\\N", "NULL"])),
            "query too long": query.str.len_chars() > MAX_QUERY,
            "URL too long": url.str.len_chars() > MAX_URL,
        },
    )
    # Python sees only the rows that are left.
    cells = cells.with_columns(pl.when(pl.col("dropped").is_null()).then(each) for each in (query, url))
    escaped = cells.select(pl.when(query.str.contains("[%&]")).then(query)).to_series()
    cells = cells.with_columns(query=pl.coalesce(per_distinct(escaped, unescape_query), query))
    cells = cells.with_columns(
        text=per_distinct(cells["query"], normalise),
        url=per_distinct(cells["url"], canonical_url),
        number=private_numbers(cells["query"]),
    )
    path = url.str.split("?").list.first()
    faults = {
        HOLDS_EMAIL: query.str.contains(EMAIL) | path.str.contains(EMAIL_IN_URL),
        HOLDS_URL: query.str.contains(PASTED_URL),
        "query has no word": pl.col("text") == "",
    }
    once = ~pl.col("visitor").fill_null("").str.strip_chars().str.to_lowercase().is_in(_NOBODY)
    visit = _digest(pl.concat_str("visitor", path, "day", separator="\t", ignore_nulls=True))
    return emptied(
        _judged(cells, faults).with_columns(
            date="day",
            clicks=pl.when(once).then(1).otherwise("count"),
            identity=pl.when(once).then(visit).otherwise("cells"),
            once=once,
        )
    )


def _judged(cells: pl.DataFrame, faults: dict[str, pl.Expr]) -> pl.DataFrame:
    reasons = (pl.when(test).then(pl.lit(reason)) for reason, test in faults.items())
    return cells.with_columns(dropped=pl.coalesce("dropped", *reasons))


def _digest(text: pl.Expr) -> pl.Expr:
    return pl.when(text.is_not_null()).then(text.hash().reinterpret(signed=True))


def _digest_of_cells(rows: pl.DataFrame, columns: ClickColumns) -> pl.Expr:
    """The same for a counted and dated row in any export, whatever the order and spelling of the columns.

    Rows with the same query, page, day and count differ by their other cells, such as the device.
    """
    if not (columns.clicks and columns.date):
        return pl.lit(None, pl.Int64)
    count, time = (
        first_value(rows, columns.clicks),
        first_value(rows, columns.date).str.extract(r"(\d\d?:\d\d\S*)"),
    )
    others = [name for name in data_columns(rows) if name not in (columns.clicks, columns.date)]
    cells = [
        first_value(rows, name)
        for name in others
        if plain_name(name) not in RATIOS and name not in _EVENT_COLUMNS
    ]
    digests = (pl.when(cell != "").then(cell.hash() // 2**16) for cell in (count, time, *cells))
    return pl.when(first_value(rows, columns.date) != "").then(pl.sum_horizontal(digests).cast(pl.Int64))


def without_private_numbers(clicks: pl.DataFrame, codes: pl.Series) -> pl.DataFrame:
    """Drops the queries that hold a personal number, unless the catalog has it as a code."""
    if clicks["number"].null_count() == len(clicks):
        return clicks
    known = pl.col("number").str.split(" ").list.eval(pl.element().is_in(codes.implode())).list.all()
    return emptied(_judged(clicks, {HOLDS_NUMBER: ~known}))


def emptied(clicks: pl.DataFrame) -> pl.DataFrame:
    """A dropped click keeps only its place and reason. A dropped search stays, as one with no query."""
    good, is_search = pl.col("dropped").is_null(), pl.col("is_search")
    kept = {
        "place": pl.col("place"),
        "is_search": is_search,
        "dropped": pl.when(~is_search).then("dropped"),
        **{name: pl.when(good | is_search).then(name) for name in ("search", "time")},
    }
    return clicks.select(
        kept.get(name, pl.when(good).then(name)).cast(kind).alias(name)
        for name, kind in CLICK_COLUMNS.items()
    )
