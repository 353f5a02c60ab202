"""Google Retail (Vertex AI Search for commerce) user events."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from clickalign.config.sources import ClickSource
from clickalign.formats.events import OTHER_EVENT, Event, EventFormat, field, fields


def _events(record: dict[str, Any], source: ClickSource) -> Iterator[Event]:
    """A view belongs to the search with its attribution token. With no token, to its visitor's last search."""
    kind, visitor, date = (field(record, name) for name in ("eventType", "visitorId", "eventTime"))
    token, time = field(record, "attributionToken"), _seconds(date)
    in_turn = f"visitor {visitor}" if visitor and time else None
    if kind in ("search", "category-page-view"):
        # Browsing a category is a search with no query: the views after it are not the last query's.
        query = field(record, "searchQuery")
        yield from [Event(query, search=token, is_search=True)] if token else []
        yield from [Event(query, search=in_turn, time=time, is_search=True)] if in_turn else []
    elif kind in (source.actions or ["detail-page-view"]):
        for url in fields(record, source.columns.url or "productDetails.product.id") or [""]:
            yield Event(None, url, date, visitor, token or in_turn, None if token else time)
    else:
        yield OTHER_EVENT


def _seconds(date: str | None) -> int | None:
    if date is None:
        return None
    moment = datetime.fromisoformat(date.removesuffix(" UTC"))
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


RETAIL = EventFormat(
    r'(?s)^(?=.*"eventType")(?=.*"visitorId")(?=.*"(productDetails|searchQuery|[a-z-]+-page-view)")', _events
)
