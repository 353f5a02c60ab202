"""Algolia Insights events, which hold no query, and the records of searches that give each queryID its query."""

from collections.abc import Iterator
from typing import Any

from clickalign.config.sources import ClickSource
from clickalign.formats.events import OTHER_EVENT, Event, EventFormat, field, fields


def _events(record: dict[str, Any], source: ClickSource) -> Iterator[Event]:
    named, kind, search = source.columns, field(record, "eventType"), field(record, "queryID")
    query = field(record, named.query or "query")
    if kind is None:
        if search:
            yield Event(query, search=search, is_search=True)
    elif {kind, field(record, "eventName")} & set(source.actions or ["click"]):
        date, visitor = field(record, named.date or "timestamp"), field(record, named.visitor or "userToken")
        for url in fields(record, named.url or "objectIDs") or [""]:
            yield Event(query, url, date, visitor, None if query else search)
    else:
        yield OTHER_EVENT


ALGOLIA = EventFormat(
    r'(?s)^(?=.*"(objectIDs|queryID)"\s*:)(?=.*"eventType"|(?!.*"(url|page|clicks)"))' '|"processingTimeMS"',
    _events,
)
