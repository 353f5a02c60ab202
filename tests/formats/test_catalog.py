import polars as pl
import pytest

from clickalign.config.domain import Domain
from clickalign.config.sources import GraphSource
from clickalign.errors import UserError
from clickalign.formats.triples import CODE, RDF_TYPE
from clickalign.setup.sample import sample_graph

DOMAIN = Domain(
    center={"name": "product", "type": "product"},
    names="name",
    relations={"brand": {"path": "brand.name"}, "color": {"path": "colors"}},
)
RECORDS = [
    {"sku": "007", "name": "Aero Arc", "brand": {"name": "Nike"}, "colors": ["Red", "Blue"], "note": "new"},
    {"sku": "008", "name": "Null", "brand": {"name": None}, "colors": [], "note": "9780306406157"},
]
TRIPLES = {
    ("007", RDF_TYPE, "product"),
    ("007", "name", "Aero Arc"),
    ("007", "brand.name", "Nike"),
    ("007", "colors", "Red"),
    ("007", "colors", "Blue"),
    ("008", RDF_TYPE, "product"),
    ("008", "name", "Null"),
    ("008", CODE, "9780306406157"),
}
FLAT = (
    "SKU,Name,Brand Name,Colors,Note\n007,Aero\xa0Arc\xa0,Nike,Red| Blue,new\n008,Null,N/A,,9780306406157\n"
)


def test_flat_nested_and_typed_tables_give_the_same_triples(tmp_path, write, graph):
    pl.DataFrame(RECORDS).write_parquet(tmp_path / "products.parquet")
    answer = '{\n "total": 2,\n "products": ' + pl.DataFrame(RECORDS).write_json() + "\n}"
    for path in (write("a.jsonl", RECORDS), write("b.json", answer), tmp_path / "products.parquet"):
        assert graph(path, DOMAIN, id="sku") == (TRIPLES, {})
    assert graph(write("c.csv", FLAT), DOMAIN, id="sku", split={"colors": "|"}) == (TRIPLES, {})


def test_equal_rows_without_an_id_are_one_entity(write, graph):
    triples, _ = graph(write("a.csv", "name,size\nArc,1\nArc,2\nArc,1\n"))
    assert len({subject for subject, _, _ in triples}) == 2


def test_pages_come_from_a_template_or_a_base(write, graph):
    path = write("a.csv", "sku,link\n7,/p/7\n")
    triples, _ = graph(
        path, id="sku", base_url="https://a.example/", urls={"sku": "https://b.example/{}.html"}
    )
    assert {"https://a.example/p/7", "https://b.example/7.html"} <= {value for _, _, value in triples}


def test_rows_that_give_no_triple_are_counted(write, graph):
    path = write("a.csv", "sku,name,kind\n1,Arc,shoe\n,Dash,shoe\n3\n4,Flow,sock\n5,Glide,sock\n")
    triples, dropped = graph(path, DOMAIN, id="sku", where={"kind": "shoe"})
    assert triples == {("1", RDF_TYPE, "product"), ("1", "name", "Arc")}
    assert dropped == {"malformed: no id": 1, "malformed: wrong number of cells": 1, "left out by where": 2}


def test_an_edge_list_is_cut_down_to_the_domain(write, graph):
    path = write("edges.tsv", "s\tp\to\n1\tname\tArc\n1\tweight\t3\n1\tcolors\t\n")
    assert graph(path, DOMAIN, edges={"subject": "s", "predicate": "p", "object": "o"}) == (
        {("1", "name", "Arc")},
        {"outside the domain": 1, "malformed: edge with an empty cell": 1},
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", "x", "shows no format that can be read"),
        ("a.xlsx", "x", "Check that it is whole"),
        ("a.csv", "\n", "is empty"),
        ("a.csv", "sku,name,name\n1,a,b\n", 'two columns named "name"'),
        ("a.csv", "code,name\n1,a\n", 'no column "sku"; it has code, name. Set graph.id'),
        ("a.parquet", "sku\n1\n", "cannot be read as Parquet"),
        ("a.json", '[\n{\n"sku": 1,', "line 3, is not valid JSON"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(write, graph, name, content, message):
    with pytest.raises(UserError, match=message):
        graph(write(name, content), id="sku")


def test_a_truncated_archive_is_not_taken_as_whole(write, tmp_path, graph):
    write("a.csv.gz", "sku,name\n" + "".join(f"{n},name {n * n}\n" for n in range(999)))
    (tmp_path / "a.csv.gz").write_bytes((tmp_path / "a.csv.gz").read_bytes()[:-500])
    with pytest.raises(UserError, match="Check that it is whole"):
        graph(tmp_path / "a.csv.gz")


def test_an_edges_object_is_an_id_only_where_the_config_leaves_room(write):
    path = write("edges.csv", "s,p,o\n1975,name,Arc\n1975,year,1975\n1975,band,1975\n1975,sequel,1975\n")
    relations = {
        "year": {"path": "year", "kind": "date"},
        "band": {"path": "band"},
        "next": {"path": "sequel"},
    }
    domain = Domain(center={"name": "song", "type": "song"}, names="name", relations=relations)

    def linking(**settings):
        source = GraphSource(path=path, edges={"subject": "s", "predicate": "p", "object": "o"}, **settings)
        return set(sample_graph([source], domain).good.filter(literal=False)["predicate"])

    assert (linking(), linking(links="sequel")) == ({"band", "sequel"}, {"sequel"})
