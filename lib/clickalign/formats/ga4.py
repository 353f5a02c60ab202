"""Google Analytics 4 events, as its BigQuery export has them."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qs, urlsplit

from clickalign.config.sources import ClickSource
from clickalign.formats.events import OTHER_EVENT, Event, EventFormat, field, fields

SEARCH_EVENTS = ("search", "view_search_results")
CLICK_EVENTS = ("select_item", "view_item")
# Those by which Analytics itself knows a page of search results.
SEARCH_PARAMETERS = ("q", "s", "search", "query", "keyword")


def _events(record: dict[str, Any], source: ClickSource) -> Iterator[Event]:
    """A click's query is its own search term, or that of the page it came from, or its visitor's last search."""
    name = record["event_name"]
    if name not in (*SEARCH_EVENTS, *(source.actions or CLICK_EVENTS)):
        yield OTHER_EVENT
        return
    given = {each["key"]: _value(each["value"]) for each in record.get("event_params") or []}
    visitor, time = field(record, "user_pseudo_id"), int(record["event_timestamp"]) // 10**6
    query, page = given.get(source.columns.query or "search_term"), given.get("page_location")
    if name in SEARCH_EVENTS:
        yield Event(query or _searched_on(page), search=visitor, time=time, is_search=True)
        return
    if name == "page_view" and _searched_on(page):
        yield OTHER_EVENT
        return
    # An item is selected on the page of results, and viewed on the next.
    referrer = None if name == "select_item" else given.get("page_referrer")
    query = query or _searched_on(page if name == "select_item" else referrer)
    origins = referrer, given.get("item_list_name") or field(record, "items.item_list_name")
    follows_search = not query and all(
        each in (None, "(not set)") or "search" in str(each).lower() for each in origins
    )
    for url in fields(record, source.columns.url or "items.item_id") or [page or ""]:
        yield Event(
            query, url, field(record, "event_date"), visitor, visitor if follows_search else None, time
        )


def _value(value: dict[str, Any]) -> str | None:
    """Analytics stores a term such as 1984 as a number."""
    return field(value, "string_value") or field(value, "int_value") or field(value, "double_value")


def _searched_on(page: str | None) -> str | None:
    parameters = parse_qs(urlsplit(page or "").query)
    return next((parameters[name][0] for name in SEARCH_PARAMETERS if name in parameters), None)


GA4 = EventFormat(r'(?s)^(?=.*"event_name")(?=.*"event_params")', _events)
