"""Logs whose records are not rows of a table. Each format turns one record into searches and clicks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from clickalign.config.sources import ClickColumns, ClickSource
from clickalign.formats.clicks import NOT_A_CLICK, clean_clicks
from clickalign.formats.records import Record, flatten
from clickalign.formats.tables import LEFT_OUT, plain_name

MAX_SECONDS_TO_CLICK = 600
"""A click that names no search belongs to its visitor's last one, when that is no older than this."""


class Event(NamedTuple):
    """A search, or a click with its query or the id of its `search`. Times are in seconds."""

    query: str | None = None
    url: str | None = None
    date: str | None = None
    visitor: str | None = None
    search: str | None = None
    time: int | None = None
    is_search: bool = False
    dropped: str | None = None


OTHER_EVENT = Event(dropped=NOT_A_CLICK)
_COLUMNS = {
    **dict.fromkeys(("query", "url", "date", "visitor", "_search"), pl.String),
    **{"_time": pl.Int64, "_is_search": pl.Boolean, "_dropped": pl.String, "_place": pl.String},
}


@dataclass(frozen=True)
class EventFormat:
    marks: str
    """A pattern that the start of such a file matches."""
    events: Callable[[dict[str, Any], ClickSource], Iterable[Event]]

    def clicks(self, records: Iterable[Record], source: ClickSource) -> pl.DataFrame:
        rows = [(*event, place) for place, record in records for event in self._events(record, source)]
        used = {role: role for role in ("date", "visitor") if getattr(source.columns, role) != "none"}
        columns = ClickColumns(query="query", url="url", **used)
        frame = pl.DataFrame(rows, _COLUMNS, orient="row")
        return clean_clicks(frame, columns, source.date_format, source.base_url)

    def _events(self, record: dict[str, Any] | str, source: ClickSource) -> Iterator[Event]:
        if isinstance(record, str):
            yield Event(dropped=record)
            return
        try:
            for each in _unwrapped(record):
                yield from self.events(each, source) if _passes(each, source) else [Event(dropped=LEFT_OUT)]
        except LookupError, TypeError, AttributeError, ValueError:
            yield Event(dropped="malformed: record of an unexpected shape")


def _unwrapped(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The records in a saved search response, or in the body of a request that sent several."""
    if isinstance(hits := record.get("hits"), dict):
        return [hit["_source"] for hit in hits["hits"]]
    return record.get("events") or record.get("userEvents") or [record.get("_source", record)]


def _passes(record: dict[str, Any], source: ClickSource) -> bool:
    fields = {(plain_name(name), value) for name, value in flatten(record)} if source.where else set()
    return all(any((plain_name(name), v) in fields for v in values) for name, values in source.where.items())


def field(record: Any, name: str) -> str | None:
    """The first filled value under a dotted name, as text."""
    return next(iter(fields(record, name)), None)


def fields(record: Any, name: str) -> list[str]:
    top = name.partition(".")[0]
    found = flatten(record[name], name) if name in record else flatten(record.get(top), top)
    return [value.encode(errors="replace").decode() for key, value in found if key == name and value]
