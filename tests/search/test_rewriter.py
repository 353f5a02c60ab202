import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clickalign.cli import main
from clickalign.search.clauses import Filter

SYNTAX = [
    '"',
    "\\",
    "*",
    "a AND (b",
    "name:*",
    "/x.*/",
    "{{script}}",
    "\x00",
    "~2^9",
    "_id:SK-1000",
    "\ud83d",
]
WORDS = [
    "not",
    "without",
    "or",
    "red",
    "nike",
    "socks",
    "under",
    "$20",
    "5",
    "tnf",
    "aero",
    "arc",
    "the",
    *SYNTAX[:-1],
]


@pytest.mark.parametrize(
    ("query", "filters", "text"),
    [
        ("hoodys under $50", [Filter("price", max=50)], "hoodies"),
        ("socks 20-40 dollars", [Filter("price", min=20, max=40)], "socks"),
        (
            "socks not blue or red",
            [Filter("color", ("Blue",), negated=True), Filter("color", ("Red",), negated=True)],
            "socks",
        ),
        ("hoodies without zips", [Filter(None, ("zips",), negated=True)], "hoodies"),
    ],
)
def test_bounds_and_negations_become_filters_and_leave_the_text(rewriter, query, filters, text):
    search = rewriter.search(query)
    assert search.filters[: len(filters)] == filters and search.text == text


def test_two_values_of_one_relation_are_never_both_required(rewriter):
    filters = [each for each in rewriter.search("socks hoodies").filters if each.relation == "category"]
    assert [set(each.values) for each in filters] in ([], [{"Socks", "Hoodies"}])


def test_a_filter_that_would_leave_nothing_is_relaxed_and_named(rewriter):
    assert rewriter.rewrite("socks under $1")["relaxed"] == [
        Filter("price", max=1)._asdict() | {"values": []}
    ]
    assert rewriter.opensearch("socks under $1")["query"]["bool"]["_name"] == "relaxed: price <= 1"


def test_the_command_prints_one_body_for_each_line(shop_run, rewriter, monkeypatch, capsys):
    queries = ["red socks", "", "x" * 5_000, "not"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(queries).encode() + b"\n\xff\n")))
    main(["rewrite", "--model", str(shop_run / "model"), "--format", "opensearch"])
    bodies = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert bodies == [rewriter.opensearch(query) for query in [*queries, "\ufffd"]]


def test_a_price_bound_finds_only_products_within_it(found):
    products = found("running shoes under $60")
    assert products[0]["category"] == "Running Shoes" and max(product["price"] for product in products) <= 60


def test_a_bound_alone_finds_all_within_it(found, products):
    assert len(found("under $60")) == sum(product["price"] <= 60 for product in products.values())


def test_a_negated_value_is_in_no_result(found):
    products = found("hoodies not blue")
    assert products[0]["category"] == "Hoodies" and not any(
        "Blue" in product["colors"] for product in products
    )


def test_words_that_only_the_clicks_know_find_their_products(found):
    first = found("tnf rucksak")[0]
    assert (first["brand"], first["category"]) == ("The North Face", "Backpacks")


def test_no_query_fails_or_finds_nothing(found, awkward_queries):
    assert [
        query for query in [*awkward_queries, *SYNTAX, "not red " * 120, "1 " * 500] if not found(query)
    ] == []


@settings(max_examples=60)
@given(st.lists(st.sampled_from(WORDS), max_size=7))
def test_no_mix_of_demands_fails_or_finds_nothing(found, words):
    assert found(" ".join(words))
