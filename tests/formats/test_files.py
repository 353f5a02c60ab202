"""Encodings, ragged rows, archives, workbooks, feeds, and the limits on all of them."""

import csv
import gzip
import io
import zipfile
from datetime import date

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from clickalign.config.sources import GraphSource
from clickalign.errors import UserError
from clickalign.formats import packed
from clickalign.formats.header import MAX_COLUMNS
from clickalign.formats.triples import RDF_TYPE
from clickalign.setup.sample import sample_graph

TABLE = "sku,name\n007,Café Arc\n8,Dash\n"
FACTS = {("007", "name", "Café Arc"), ("8", "name", "Dash")}
MANY_PLAIN_ROWS = "".join(f"{n},Row {n}\n" for n in range(100, 20_000))


@pytest.fixture
def facts(graph):
    """A table's triples, less its types and ids. No row may be set aside."""

    def read(path, id="sku", **settings):
        triples, dropped = graph(path, id=id, **settings)
        assert dropped == {}
        return {triple for triple in triples if triple[1] not in (RDF_TYPE, id)}

    return read


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def workbook(sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ((TABLE + MANY_PLAIN_ROWS).encode("windows-1252"), "windows-1252"),
        (TABLE.replace("\n", "\n" + MANY_PLAIN_ROWS, 1).encode("windows-1252"), "windows-1252"),
        (TABLE.encode("utf-16-le"), "utf-16le"),
        (TABLE.encode("utf-16-be"), "utf-16be"),
    ],
    ids=["early", "late", "little-endian", "big-endian"],
)
def test_a_catalog_in_another_encoding_loses_no_row_in_silence(write, facts, content, encoding):
    path = write("a.csv", content)
    with pytest.raises(UserError, match=f"set the source's encoding.*{encoding}"):
        facts(path)
    assert facts(path, encoding=encoding) >= FACTS


def test_one_damaged_row_among_good_text_is_only_set_aside(write, graph):
    content = ("sku,name\n" + "".join(f"{n},Café {n}\n" for n in range(200))).encode() + b"200,Caf\xe9\n"
    assert graph(write("a.csv", content), id="sku")[1] == {"malformed: bytes outside the encoding": 1}


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from(["", "x", "x, y", 'x"', "x\ny"]), min_size=3, max_size=3), max_size=6)
)
def test_rows_may_leave_out_their_last_empty_cells(tmp_path_factory, rows):
    path, expected = tmp_path_factory.mktemp("short") / "a.csv", set()
    with path.open("w", newline="") as file:
        csv.writer(file).writerow(["sku", "name", "a", "b", "c"])
        for number, cells in enumerate(rows):
            row = [str(number), "Arc", *cells]
            expected |= {
                (str(number), c, " ".join(v.split())) for c, v in zip("abc", cells, strict=True) if v
            }
            while not row[-1]:
                row.pop()
            csv.writer(file).writerow(row)
    read = sample_graph([GraphSource(path=str(path), id="sku", delimiter=",")], None).rows
    assert read["dropped"].null_count() == len(read)
    assert {
        row for row in read.select("subject", "predicate", "object").rows() if row[1] in "abc"
    } == expected


def test_entities_are_decoded_before_a_list_is_split(write, facts):
    path = write("a.csv", 'sku,tags,link\nR&amp;D,"Pots &amp;amp; Pans;<b>Baker&#39;s</b>",?a=1&copy=2\n')
    values = {value for _, _, value in facts(path, split={"tags": ";"})}
    assert values == {"Pots & Pans", "Baker's", "?a=1&copy=2"}


def test_a_list_as_python_writes_it_gives_its_items(write, facts):
    path = write("a.csv", """sku,tags\n1,"['red', ""men's""]"\n2,['broken]\n""")
    assert {value for _, _, value in facts(path)} == {"red", "men's", "['broken]"}


@pytest.mark.parametrize("long", ["x" * 130_000, '"' + "a, b; c|" * 17_000 + '"'], ids=["plain", "marks"])
def test_a_very_long_line_near_the_top_is_a_row_like_any_other(write, facts, long):
    assert facts(write("a.csv", TABLE.replace("\n", f"\n1,{long}\n", 1))) > FACTS


def test_a_table_past_the_widest_is_refused(write, graph):
    line = ",".join(f"c{n}" for n in range(MAX_COLUMNS + 1)) + "\n"
    with pytest.raises(UserError, match="has 3,001 columns, and the limit is 3,000"):
        graph(write("a.csv", line * 3))


def test_records_with_keys_of_their_own_are_read_up_to_the_limit(write, facts):
    records = [{"sku": n, f"key{n}": ["a", "b"] if n % 2 else "a"} for n in range(MAX_COLUMNS)]
    assert len(facts(write("a.jsonl", records[:1_100]))) == 1_650
    with pytest.raises(UserError, match=r"b\.jsonl has 3,001 columns"):
        facts(write("b.jsonl", records))


@pytest.mark.parametrize("depth", [100, 100_000])
def test_a_deeply_nested_record_is_malformed(write, graph, depth):
    deep = '{"sku": "9", "a": ' + "[" * depth + "1" + "]" * depth + "}"
    _, dropped = graph(write("a.jsonl", '{"sku": "1"}\n' + deep + "\n"), id="sku")
    assert [(reason.startswith("malformed"), rows) for reason, rows in dropped.items()] == [(True, 1)]


def test_a_deeply_nested_document_is_refused(write, graph):
    with pytest.raises(UserError, match="nested too deeply"):
        graph(write("a.json", "[" * 100_000))


@pytest.mark.parametrize("name", ["a.csv.gz", "a.nt.gz", "a.ttl.gz", "a.xml.gz", "a.zip", "a.xlsx"])
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(tmp_path, graph, monkeypatch, name):
    monkeypatch.setattr(packed, "ALWAYS_UNPACKED", 1 << 20)
    huge = b"\n" * (2 << 20)
    (tmp_path / name).write_bytes(gzip.compress(huge) if name.endswith("gz") else zipped({"a.csv": huge}))
    with pytest.raises(UserError, match="unpacks to over 1 MB and over 200 times its size"):
        graph(tmp_path / name)


def test_an_archives_tables_are_read_and_the_rest_passed_over(write, facts, log):
    header, first, second = TABLE.splitlines(keepends=True)
    members = {"export/a.csv": header + first, "export/b.csv.gz": gzip.compress((header + second).encode())}
    members |= {"__MACOSX/._a.csv": "\0\5", "README.txt": "Hello", "logo.png": b"\x89PNG"}
    assert facts(write("a.zip", zipped(members))) == FACTS
    assert log(write("log.zip", zipped({"log.csv": "query,sku\narc,007\n"})))["query"].to_list() == ["arc"]


def test_a_workbooks_largest_sheet_is_the_table_unless_another_is_named(write, facts):
    rows = [["Our products"], [], ["sku", "name", "price"], ["007", "Café Arc", 12.5], [], [8, "Dash", 30]]
    path = write("a.xlsx", workbook({"Notes": [["sku", "name"], ["1", "Old"]], "Products": rows}))
    assert facts(path) == FACTS | {("007", "price", "12.5"), ("8", "price", "30")}
    assert facts(path, sheet="Notes") == {("1", "name", "Old")}
    with pytest.raises(UserError, match='no sheet "Sale"; it has Notes, Products'):
        facts(path, sheet="Sale")


def test_a_workbook_with_a_stray_cell_far_away_is_refused(write, graph):
    rows = [["sku", "name"], *[[]] * 9_999, [None] * 16_000 + ["x"]]
    with pytest.raises(UserError, match="reaches to cell WQK10001"):
        graph(write("a.xlsx", workbook({"Products": rows})))


def test_a_log_may_be_a_workbook(write, log):
    rows = [["Query", "Page", "Clicks", "Date"], ["arc", "https://a.example/1", 1234, date(2025, 2, 1)]]
    read = log(write("log.xlsx", workbook({"Report": rows})))
    assert read.select("query", "clicks", "date").rows() == [("arc", 1234, date(2025, 2, 1))]


ITEM = """<g:id>007</g:id><title>Caf&#233; Arc</title><!-- a note --><g:color>Red</g:color><g:color>Blue</g:color>
<g:product_detail><g:attribute_name>Fit</g:attribute_name><g:attribute_value>Slim</g:attribute_value></g:product_detail>"""
GOOGLE = 'xmlns:g="http://base.google.com/ns/1.0"'


@pytest.mark.parametrize(
    "feed",
    [
        f"<rss {GOOGLE}><channel><title>Shop</title><item>{ITEM}<link>/p/7</link></item></channel></rss>",
        f'<feed xmlns="http://www.w3.org/2005/Atom" {GOOGLE}><entry>{ITEM}<link href="/p/7"/></entry></feed>',
    ],
    ids=["rss", "atom"],
)
def test_a_feeds_items_are_rows(write, facts, feed):
    values = {
        "title": ["Café Arc"],
        "color": ["Red", "Blue"],
        "link": ["/p/7"],
        "product_detail.Fit": ["Slim"],
    }
    expected = {("007", column, value) for column, each in values.items() for value in each}
    assert facts(write("feed.xml", feed), id="id") == expected


def test_a_feed_cannot_bring_in_another_file(write, graph):
    other = write("other.txt", "private")
    feed = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{other}">]><rss><item><title>&x;</title></item></rss>'
    with pytest.raises(UserError, match="is not valid XML"):
        graph(write("feed.xml", feed))
