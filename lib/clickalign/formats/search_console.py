"""Answers of Search Console's API, whose rows list their dimensions under `keys` in the order asked for."""

import re
from collections.abc import Iterable
from typing import Any

import polars as pl

from clickalign.config.sources import ClickColumns, ClickSource
from clickalign.errors import UserError
from clickalign.formats.clicks import CLICK_COLUMNS, clean_clicks
from clickalign.formats.records import Record, frame_of_records
from clickalign.formats.tables import Table

MARKS = r'(?s)"keys"\s*:\s*\[.*"impressions"|^\s*\{\s*"responseAggregationType"'
_SHAPES = {
    "page": r"https?://\S+",
    "date": r"\d{4}-\d\d-\d\d(T\S+)?",
    "device": "DESKTOP|MOBILE|TABLET",
    "country": "[a-z]{3}",
}


def search_console_clicks(records: Iterable[Record], source: ClickSource) -> pl.DataFrame:
    """A record is a row, or a whole answer: one for each page of results, of which the last is empty."""
    rows = [(place, row) for place, record in records for row in _rows(record)]
    if not rows:
        return pl.DataFrame(schema=CLICK_COLUMNS)
    names = _dimensions([row["keys"] for _, row in rows if isinstance(row, dict)], source)
    frame = frame_of_records(
        (place, row if isinstance(row, str) else dict(zip(names, row.pop("keys"), strict=False)) | row)
        for place, row in rows
    )
    dated = "date" in names and source.columns.date != "none"
    columns = ClickColumns(query="query", url="page", clicks="clicks", date="date" if dated else None)
    frame = frame.with_columns(pl.lit(None, pl.String).alias(n) for n in (*names, "clicks") if n not in frame)
    screened = Table(source.path[0], frame).screen(source)(frame)
    return clean_clicks(screened, columns, None, source.base_url)


def _rows(record: dict[str, Any] | str) -> list[Any]:
    if isinstance(record, str):
        return [record]
    rows = record.get("rows", [record] if "clicks" in record else [])
    fits = (isinstance(row, dict) and isinstance(row.get("keys"), list) for row in rows)
    return [row if fit else "malformed: row has no keys" for row, fit in zip(rows, fits, strict=True)]


def _dimensions(keys: list[list[str]], source: ClickSource) -> list[str]:
    """The answer does not name them, but only the query has no fixed shape."""
    names = [
        next(
            (name for name, shape in _SHAPES.items() if all(re.fullmatch(shape, str(v)) for v in values)),
            "query",
        )
        for values in zip(*keys, strict=False)
    ]
    if "query" not in names and names.count("country") > 1:
        names[names.index("country")] = "query"
    if keys and (names.count("query") != 1 or "page" not in names):
        raise UserError(
            f"The keys in {', '.join(source.path)} look like {', '.join(names)}. "
            "Ask Search Console for the dimensions query and page together, with date if you like."
        )
    return names or ["query", "page"]
