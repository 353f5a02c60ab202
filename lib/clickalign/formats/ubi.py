"""OpenSearch User Behavior Insights: query records and events, in one file or several."""

from collections.abc import Iterator
from typing import Any

from clickalign.config.sources import ClickSource
from clickalign.formats.events import OTHER_EVENT, Event, EventFormat, field


def _events(record: dict[str, Any], source: ClickSource) -> Iterator[Event]:
    named, action, search = source.columns, field(record, "action_name"), field(record, "query_id")
    query = field(record, named.query or "user_query")
    is_click = action in (source.actions or ["click"])
    if query and search and (is_click or action is None):
        yield Event(query, search=search, is_search=True)
    if is_click:
        url = field(record, named.url or "event_attributes.object.object_id")
        visitor = field(record, named.visitor or "client_id")
        yield Event(query, url, field(record, named.date or "timestamp"), visitor, None if query else search)
    elif action is not None:
        yield OTHER_EVENT


UBI = EventFormat(
    r'(?s)^(?=.*"query_id")'
    r'((?=.*"(action_name|query_attributes|query_response_\w+)")|(?=.*"user_query")(?!.*"(url|page|clicks)"))',
    _events,
)
