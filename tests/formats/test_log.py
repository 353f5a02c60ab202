import csv
import io
import json
from collections import Counter
from datetime import date

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clickalign.config.sources import ClickSource
from clickalign.errors import UserError
from clickalign.formats.clicks import MAX_QUERY
from clickalign.formats.delimited import Layout, read_delimited
from clickalign.formats.files import Share
from clickalign.formats.log import click_readers
from clickalign.storage import Location

PAGE = "https://shop.example/p/1"
ROWS = [('the "best" café', "1,234"), ("null", "2"), ("007", "3"), ('27" monitor, black', "4")]
READ = [('the "best" café', 1234), ("null", 2), ("007", 3), ('27" monitor, black', 4)]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def saved(header=("Query", "Page", "Clicks"), **dialect):
    return table([header, *((query, PAGE, clicks) for query, clicks in ROWS)], **dialect)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("commas.csv", saved()),
        ("packed.csv.gz", saved()),
        ("semicolons.csv", saved(delimiter=";")),
        ("all-quoted.csv", saved(quoting=csv.QUOTE_ALL)),
        ("old-mac.csv", saved(lineterminator="\r")),
        ("marked.csv", saved().encode("utf-8-sig")),
        ("excel.txt", saved(delimiter="\t").encode("utf-16")),
        ("titled.csv", "Search report\n\n" + saved() + ",,\n\n"),
        ("german.csv", saved(("Suchanfrage", "Seite", "Klicks"))),
        ("unquoted.tsv", "query\turl\tclicks\n" + "".join(f"{q}\t{PAGE}\t{n}\n" for q, n in ROWS)),
        ("headless.tsv", "".join(f"{q}\t{PAGE}\t{n}\n" for q, n in ROWS)),
        ("lines.jsonl", [{"query": query, "url": PAGE, "clicks": clicks} for query, clicks in READ]),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value and "\r" not in value else "",
)
def test_ordinary_files_read_alike(write, log, name, content):
    assert log(write(name, content)).select("query", "clicks").rows() == READ


def test_a_quote_that_opens_a_query_swallows_no_row(write, log):
    queries = ['"star wars', "avatar", 'the thing"', '"up" cast']
    rows = log(write("log.tsv", "query\turl\n" + "".join(f"{query}\t{PAGE}\n" for query in queries)))
    assert rows["query"].to_list() == queries


def test_padding_with_nul_is_read_as_space(write, log):
    assert log(write("log.csv", f'query,url\n"a, b\0",{PAGE}\n'))["text"].to_list() == ["a b"]


@pytest.mark.parametrize(
    ("cell", "clicks"),
    [
        ("1.234", 1234),
        ("1 234", 1234),
        ("12.0", 12),
        ("１２", 12),
        ("1e3", 1000),
        ("1.5", None),
        ("-1", None),
        ("", None),
    ],
)
def test_counts_are_whole_numbers(write, log, cell, clicks):
    assert log(write("log.tsv", f"query\turl\tclicks\nq\t{PAGE}\t{cell}\n"))["clicks"].to_list() == [clicks]


@pytest.mark.parametrize(
    "cell",
    ["2025-03-14", "2025-03-14T23:10:00Z", "20250314", "14.03.2025", "3/14/2025", "1741950000000", "45730"],
)
def test_dates_that_can_be_read_one_way_need_no_format(write, log, cell):
    assert log(write("log.csv", f"query,url,date\nq,{PAGE},{cell}\n"))["date"][0] == date(2025, 3, 14)


def test_an_ambiguous_date_is_not_guessed(write, log):
    path = write("log.csv", f"query,url,date\nq,{PAGE},01/02/2025\n")
    with pytest.raises(UserError, match=r'"01/02/2025" could be .* Set clicks.date_format'):
        log(path)
    assert log(path, date_format="%d/%m/%Y")["date"][0] == date(2025, 2, 1)


def test_each_bad_row_has_its_line_and_reason(write, log):
    lines = [f"good,{PAGE},1", "short", f"q,{PAGE},many", f"{'x' * (MAX_QUERY + 1)},{PAGE},1", f"?!,{PAGE},1"]
    rows = log(write("log.csv", "\n".join(["query,url,clicks", *lines])))
    assert rows.select("place", "dropped", "query").rows() == [
        ("line 2", None, "good"),
        ("line 3", "malformed: wrong number of cells", None),
        ("line 4", "malformed: clicks is not a whole number", None),
        ("line 5", "query too long", None),
        ("line 6", "query has no word", None),
    ]


def test_another_encoding_is_refused_until_it_is_named(write, log):
    path = write("log.csv", saved().encode("windows-1252"))
    with pytest.raises(UserError, match="line 2, is not utf-8"):
        log(path)
    assert log(path, encoding="windows-1252").select("query", "clicks").rows() == READ


def test_a_missing_or_doubtful_column_is_named(write, log):
    with pytest.raises(UserError, match=r'no column "url"; it has query, target. Set clicks.columns.url'):
        log(write("a.csv", "query,target\nq,7\n"))
    with pytest.raises(UserError, match="item_id or sku could hold the url"):
        log(write("b.csv", "query,sku,item_id\nq,7,8\n"))


def test_search_console_in_bigquery_skips_anonymised_rows(tmp_path, log):
    rows = {"query": ["boots", None, "boots"], "is_anonymized_query": [False, True, False]}
    rows |= {"data_date": date(2025, 3, 1), "url": PAGE, "clicks": [2, 9, 0], "search_type": "WEB"}
    pl.DataFrame(rows).write_parquet(tmp_path / "searchdata.parquet")
    assert log(tmp_path / "searchdata.parquet").select("text", "clicks", "date", "dropped").rows() == [
        ("boots", 2, date(2025, 3, 1), None),
        (None, None, None, "no query"),
        (None, None, None, "no click"),
    ]


def test_where_counts_the_rows_that_it_leaves_out(write, log):
    rows = log(write("log.csv", "query,sku,event\na,1,click\nb,2,view\n"), where={"event": "click"})
    assert rows.select("url", "dropped").rows() == [("1", None), (None, "left out by where")]


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.text('ab ,"\né', max_size=5).map("x{}".format), min_size=3, max_size=3), max_size=12
    ),
    st.integers(40, 200),
)
def test_shares_of_a_file_add_up_to_what_the_csv_module_wrote(tmp_path_factory, rows, block_bytes):
    path = tmp_path_factory.mktemp("shares") / "table.csv"
    path.write_text(table(rows, lineterminator="\n"), "utf-8")
    layout, file = Layout(",", ["a", "b", "c"], None, 1), Location.of(path)
    frames = [f for n in range(3) for f in read_delimited(file, "utf-8", layout, Share(n, 3, block_bytes))]
    assert sorted(list(row) for frame in frames for row in frame.select("a", "b", "c").rows()) == sorted(rows)


def test_orcas_needs_no_settings(shared_data):
    path = shared_data / "formats/orcas-1000.tsv"
    [reader] = click_readers(ClickSource(path=str(path)))
    rows = pl.concat(reader.read(Share()))
    assert rows["query"].to_list() == [line.split("\t")[1] for line in path.read_text("utf-8").splitlines()]
    assert set(rows["clicks"]) == {1}


def test_the_ubi_sample_gives_a_row_for_each_click(shared_data, log):
    path = shared_data / "formats/ubi/ubi_queries_events.ndjson"
    records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    # One id in the sample has two queries, and the last in order stands for it.
    queries = dict(
        sorted((each["query_id"], each["user_query"]) for each in records if each.get("user_query"))
    )
    visits = {
        (
            record.get("user_query") or queries[record["query_id"]],
            record["event_attributes"]["object"]["object_id"],
            record["client_id"],
            str(record["timestamp"])[:10],
        )
        for record in records
        if record.get("action_name") == "click" and record["query_id"] in queries
    }
    assert Counter(log(path).select("query", "url").drop_nulls().rows()) == Counter(v[:2] for v in visits)


def total(rows):
    return rows["clicks"].sum()


@pytest.mark.parametrize(
    ("header", "cells", "clicks"),
    [
        ("event_type", ["click", "impression", "impression"], 1),
        ("Action", ["result_view", "Product Clicked", "add_to_cart"], 1),
        ("event", ["search_no_click", "select_item", "search"], 1),
        ("action_name", ["clickResult", "review_click", "unclicked"], 2),
        ("kind", ["impression", "click", "impression"], 1),
        ("is_click", ["0", "1", "0"], 1),
        ("was_clicked", ["False", "True", "True"], 2),
        ("clicked", ["no", "yes", "no"], 1),
        ("Paid search clicks", ["0", "950", "2"], 952),
        ("click_position", ["4", "7", "2"], 3),
        ("event", ["tap", "tap", "tap"], 3),
    ],
)
def test_impressions_are_not_clicks(write, log, header, cells, clicks):
    rows = [("query", "sku", header), *(("boots", n, cell) for n, cell in enumerate(cells))]
    assert total(log(write("log.csv", table(rows)))) == clicks


@pytest.mark.parametrize(
    ("content", "mend", "settings"),
    [
        ("query,sku,impressions\na,1,40\nb,2,7\n", "clicks.columns.clicks", {"columns": {"clicks": "none"}}),
        (
            "query,sku,Web clicks,App clicks\na,1,2,9\n",
            "clicks.columns.clicks",
            {"columns": {"clicks": "Web clicks"}},
        ),
        ("query,sku,event\na,1,E1\nb,2,E2\nc,3,E2\n", "clicks.actions", {"actions": "E2"}),
    ],
)
def test_a_column_of_unclear_meaning_is_not_guessed(write, log, content, mend, settings):
    path = write("log.csv", content)
    with pytest.raises(UserError, match=mend):
        log(path)
    assert total(log(path, **settings)) == 2


def test_a_visitor_counts_once_for_a_query_page_and_day(write, log):
    rows = [
        ("u1", "Boots", 1, "01"),
        ("u1", "boots", 1, "01"),
        ("u1", "boots", 2, "01"),
        ("u1", "boots", 1, "02"),
    ]
    rows += [("u2", "boots", 1, "01"), ("", "boots", 1, "01"), ("anonymous", "boots", 1, "01")] * 2
    content = table([("user_id", "query", "sku", "date"), *((*row[:3], f"2025-03-{row[3]}") for row in rows)])
    path = write("log.csv", content)
    assert total(log(path)) == 8
    assert total(log(path, columns={"visitor": "none"})) == 10


def test_an_id_that_never_changes_beside_counts_is_no_visitors(write, log):
    rows = [("client_id", "query", "sku", "clicks"), *(("acme", f"q{n}", 1, 5) for n in range(30))]
    assert total(log(write("log.csv", table(rows)))) == 150


def test_a_repeated_file_or_counted_row_counts_once(write, log, tmp_path):
    first = "date,query,sku,device,clicks,ctr\n2025-03-01,a,1,tv,5,0.5\n2025-03-02,a,1,tv,3,0.25\n"
    write("a.csv", first)
    write("a (1).csv", first)
    write(
        "b.tsv",
        "Query\tSKU\tClicks\tDate\tDevice\na\t1\t3\t02.03.2025\ttv\n" + "a\t1\t3\t02.03.2025\tpc\n" * 2,
    )
    assert total(log(tmp_path / "*.?sv")) == 5 + 3 + 3 + 3


def test_a_query_is_decoded(write, log):
    rows = log(write("log.csv", "query,sku\ncaf%C3%A9+table,1\n100%cotton,1\n"))
    assert rows["query"].to_list() == ["café table", "100%cotton"]


@pytest.mark.parametrize("mark", [{"is_anonymized_query": True}, {}])
def test_a_query_column_may_show_only_late_in_json(write, log, mark):
    hidden = {"url": PAGE, "clicks": 1, "data_date": "2025-03-01"} | mark
    assert total(log(write("log.json", [hidden] * 3_000 + [hidden | {"query": "boots"}] * 2))) == 2
