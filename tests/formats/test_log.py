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
from clickalign.formats.delimited import Layout, read_delimited
from clickalign.formats.files import Share
from clickalign.formats.log import MAX_QUERY, click_readers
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
    [("1.234", 1234), ("1 234", 1234), ("12.0", 12), ("1e3", 1000), ("1.5", None), ("-1", None), ("", None)],
)
def test_counts_are_whole_numbers(write, log, cell, clicks):
    assert log(write("log.tsv", f"query\turl\tclicks\nq\t{PAGE}\t{cell}\n"))["clicks"].to_list() == [clicks]


@pytest.mark.parametrize(
    "cell", ["2025-03-14", "2025-03-14T23:10:00Z", "20250314", "14.03.2025", "3/14/2025", "1741950000000"]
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
    expected = Counter(
        (
            record.get("user_query") or queries[record["query_id"]],
            record["event_attributes"]["object"]["object_id"],
        )
        for record in records
        if record.get("action_name") == "click" and record["query_id"] in queries
    )
    assert Counter(log(path).select("query", "url").drop_nulls().rows()) == expected
