import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from clickalign.errors import UserError

PAGE, DAY, NOON = "https://shop.example/p/1", date(2025, 3, 1), 1_740_830_400


def clicks(rows):
    return rows.drop_nulls("text").select("query", "url", "clicks", "date").rows()


def test_saved_search_responses_hold_ubi_records(write, log):
    def response(*records):
        return json.dumps({"took": 1, "hits": {"hits": [{"_id": "1", "_source": each} for each in records]}})

    event = {"query_id": "q", "timestamp": NOON * 1000, "event_attributes": {"object": {"object_id": "b1"}}}
    write("queries.json", response({"query_id": "q", "user_query": "boots"}))
    path = write("events.json", response(event | {"action_name": "click"}, event | {"action_name": "hover"}))
    assert clicks(log(path.replace("events.json", "*.json"))) == [("boots", "b1", 1, DAY)]


@pytest.mark.parametrize("name", ["pages.jsonl", "page.json"])
def test_search_consoles_keys_are_known_by_their_shapes(write, log, name):
    rows = [
        {"keys": ["2025-03-01", "usa", PAGE, q, "MOBILE"], "clicks": 2.0, "impressions": 9}
        for q in ("gta", "a b")
    ]
    answer = {"rows": rows, "responseAggregationType": "byPage"}
    content = (
        [answer, {"responseAggregationType": "byPage"}] if "jsonl" in name else json.dumps(answer, indent=1)
    )
    assert clicks(log(write(name, content))) == [(q, "shop.example/p/1", 2, DAY) for q in ("gta", "a b")]


def test_search_console_rows_without_a_page_are_refused(write, log):
    with pytest.raises(UserError, match="query and page together"):
        log(write("a.json", json.dumps({"rows": [{"keys": ["red boots"], "clicks": 1, "impressions": 2}]})))


def test_a_retail_view_belongs_to_its_tokens_search_or_its_visitors_last(write, log):
    def event(kind, minute, visitor="v", **more):
        return {
            "eventType": kind,
            "visitorId": visitor,
            "eventTime": f"2025-03-01T10:{minute:02}:00Z",
            **more,
        }

    def view(product, minute, **more):
        return event("detail-page-view", minute, productDetails=[{"product": {"id": product}}], **more)

    events = [
        view("by-time", 3),
        event("search", 1, searchQuery="boots", attributionToken="t"),
        event("search", 2, searchQuery="caps"),
        view("by-token", 4, attributionToken="t"),
        view("recommended", 4, attributionToken="other"),
        view("stranger", 4, visitor="w"),
        view("too-late", 30),
        event("search", 40, searchQuery="hats"),
        event("search", 41, searchQuery="jo@mail.example"),
        view("after-private", 42),
    ]
    assert clicks(log(write("events.json", events))) == [
        ("caps", "by-time", 1, DAY),
        ("boots", "by-token", 1, DAY),
    ]


def test_googles_retail_sample(shared_data, log):
    [(query, product, *_)] = clicks(log(shared_data / "formats/shops/google-retail-user-events.json"))
    assert "socks" in query and product == "GGCOGAEC100616"


@pytest.mark.parametrize("name", ["events.json", "events.parquet"])
def test_an_analytics_click_has_its_own_term_its_pages_or_its_visitors_last(write, tmp_path, log, name):
    def event(name, second, item=None, listed_in=None, **given):
        values = {k: {"int_value" if isinstance(v, int) else "string_value": v} for k, v in given.items()}
        return {
            "event_date": "20250301",
            "event_timestamp": (NOON + second) * 10**6,
            "event_name": name,
            "user_pseudo_id": "1.2",
            "event_params": [{"key": key, "value": value} for key, value in values.items()],
            "items": [{"item_id": item, "item_list_name": listed_in}] if item else [],
        }

    events = [
        event("view_search_results", 0, search_term=1984),
        event("view_item_list", 1, "shown"),
        event("select_item", 2, "a", "Search results"),
        event("view_item", 3, "a", page_referrer="https://shop.example/search?q=1984"),
        event("select_item", 4, "related", "You may also like"),
        event("view_item", 5, "browsed", page_referrer="https://shop.example/caps"),
        event("select_item", 6, "b", search_term="caps"),
        event("view_item", 7, "c", page_referrer="https://shop.example/?s=red+hats"),
    ]
    if name.endswith("parquet"):
        pq.write_table(pa.Table.from_pylist(events), tmp_path / name)
    else:
        write(name, events)
    assert clicks(log(tmp_path / name)) == [
        ("1984", "a", 1, DAY),
        ("caps", "b", 1, DAY),
        ("red hats", "c", 1, DAY),
    ]


def test_algolias_clicks_take_their_query_from_the_searches(write, log):
    event = {
        "eventType": "click",
        "eventName": "Hit",
        "userToken": "u",
        "queryID": "q",
        "timestamp": NOON * 1000,
    }
    events = [event | {"objectIDs": ["a", "b"]}, event | {"eventType": "view", "objectIDs": ["c"]}]
    write("searches.jsonl", [{"queryID": "q", "query": "boots"}])
    path = write("sent.jsonl", [{"events": events}, event | {"queryID": "lost", "objectIDs": ["d"]}])
    rows = log(path.replace("sent", "*"))
    assert clicks(rows) == [("boots", "a", 1, DAY), ("boots", "b", 1, DAY)]
    assert rows["dropped"].drop_nulls().to_list() == ["event is not a click", "no query"]
