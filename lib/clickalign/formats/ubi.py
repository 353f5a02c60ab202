"""OpenSearch User Behavior Insights: query records and events, in one file or several."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from clickalign.config.sources import ClickSource
from clickalign.formats.files import Share
from clickalign.formats.records import flatten, read_records
from clickalign.storage import Location

UBI_COLUMNS = pl.Schema(
    dict.fromkeys(("search", "query", "url", "date", "_place", "_dropped"), pl.String) | {"event": pl.Boolean}
)
"""An event may lack its query. The query record that has the same `search` supplies it."""


def read_ubi(file: Location, source: ClickSource, share: Share) -> Iterator[pl.DataFrame]:
    for batch in read_records(file, source.encoding, share):
        rows = (_row(f"{file} {place}", record, source) | {"_place": place} for place, record in batch)
        yield pl.DataFrame([row for row in rows if row.get("event") or row.get("query")], UBI_COLUMNS)


def _row(unique: str, record: dict[str, Any] | str, source: ClickSource) -> dict[str, Any]:
    if isinstance(record, str):
        return {"search": unique, "event": True, "_dropped": record}
    fields = dict(flatten(record.get("_source", record)))
    action = fields.get("action_name")
    if action is not None and action not in source.actions:
        return {"search": unique, "event": True, "_dropped": "event is not a click"}
    return {
        "search": fields.get("query_id") or unique,
        "query": fields.get(source.columns.query or "user_query") or None,
        "url": fields.get(source.columns.url or "event_attributes.object.object_id"),
        "date": None if source.columns.date == "none" else fields.get(source.columns.date or "timestamp"),
        "event": action is not None,
    }
