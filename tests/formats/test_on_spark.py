"""The readers on Spark, against the same readers in one process."""

from collections import Counter

import pytest

from clickalign.config.domain import Domain
from clickalign.config.sources import GraphSource
from clickalign.errors import UserError
from clickalign.pipeline.catalog.schema import discover_relations
from clickalign.pipeline.catalog.triples import read_triples
from clickalign.pipeline.spark.batches import collect_rows
from clickalign.setup.sample import sample_graph

DOMAIN = Domain(center={"name": "book", "type": "s:Book"}, types=["rdf:type"])


def rows(frame, *columns):
    return Counter(frame.select(*columns).rows())


def test_several_sources_feed_one_graph(spark, write):
    books = [{"id": f"b{n}", "name": f"Book {n}", "by": "a1", "isbn": f"978030640615{n}"} for n in range(2)]
    rename = {"name": "s:name", "by": "s:author"}
    table = {"id": "id", "links": "by", "rename": rename}
    edges = {"edges": {"subject": "s", "predicate": "p", "object": "o"}, "rename": rename}
    others = [
        GraphSource(path=write("edges.csv", "s,p,o\na1,name,Ann Lee\nb1,sequel,b0\nb1,,\n"), **edges),
        GraphSource(path=write("more.nt", '<b0> <genre> "Crime" .\nbroken\n')),
    ]
    spark.createDataFrame(books).createOrReplaceTempView("books")
    triples = read_triples(spark, [GraphSource(table="books", **table), *others], DOMAIN).localCheckpoint()
    local = sample_graph([GraphSource(path=write("books.jsonl", books), **table), *others], DOMAIN)
    columns = ("subject", "predicate", "object", "literal", "dropped")
    assert rows(collect_rows(triples), *columns) == rows(local.rows, *columns)
    assert ("b1", "sequel", "b0", False, None) in rows(local.rows, *columns)
    assert set(discover_relations(triples, DOMAIN, "en").relations) == {"author", "genre", "sequel"}


def test_a_missing_spark_table_is_named(spark):
    with pytest.raises(UserError, match='Spark has no table "nowhere"'):
        read_triples(spark, [GraphSource(table="nowhere")], DOMAIN)
