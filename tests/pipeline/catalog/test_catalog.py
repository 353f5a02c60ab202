from collections import Counter

import pytest

from clickalign.config.domain import Domain
from clickalign.config.language import Language
from clickalign.config.loading import built_in
from clickalign.pipeline.catalog.entities import (
    build_entities,
    build_properties,
    build_urls,
    most_popular,
)
from clickalign.pipeline.catalog.gazetteer import build_gazetteer
from clickalign.pipeline.catalog.lexicon import compile_lexicon
from clickalign.pipeline.spark.batches import collect_rows
from clickalign.text.speech import Speech

DOMAIN = Domain(
    center={"name": "album", "type": "Album"},
    types="type",
    names=["name", "alias"],
    urls="url",
    codes="sku",
    popularity="plays",
    groups={"person": {"type": "Person"}},
    relations={
        "musician": {"path": "credit / who", "group": "person"},
        "instrument": {"path": "credit / what"},
        "label": {"path": "^released"},
        "year": {"path": "date", "kind": "date"},
    },
    aliases={"The Long Road": ["TLR"]},
    never_match=["various"],
)
TRIPLES = """\
a type Album; a name "The Long Road"; a url "https://www.shop.example/a/"; a plays "99"; a date "1995-03-01"
a credit _c; _c who p; _c what "Cello"; a credit _d; _d who nameless
b type Album; b name "Cello"; b alias "Various"; b alias "?!"; b sku "CD-1041"; b sku "28"
1995-03-01 name "Another Row"
p type Person; p name "Ingrid Halvorsen"; l name "North Records"; l released a"""


@pytest.fixture(scope="module")
def tables(spark):
    statements = [part.split(" ", 2) for line in TRIPLES.splitlines() for part in line.split("; ")]
    rows = [(subject, predicate, end.strip('"'), end[0] == '"') for subject, predicate, end in statements]
    triples = spark.createDataFrame(rows, "subject string, predicate string, object string, literal boolean")
    entities = build_entities(triples, DOMAIN).localCheckpoint()
    properties = build_properties(triples, entities, DOMAIN).localCheckpoint()
    names = build_gazetteer(properties, entities, DOMAIN).localCheckpoint()
    return entities, properties, names.where("dropped is null").drop("dropped"), names


def test_property_lists_follow_mediators_and_reversed_steps(tables):
    assert set(map(tuple, tables[1].select("center", "relation", "node", "name").collect())) == {
        ("a", "album", None, "The Long Road"),
        ("a", "musician", "_c", "Ingrid Halvorsen"),
        ("a", "instrument", "_c", "Cello"),
        ("a", "label", None, "North Records"),
        ("a", "year", None, "1995-03-01"),
        ("b", "album", None, "Cello"),
    }


def test_an_entity_is_reached_by_its_canonical_url_or_its_id(tables):
    assert {row["url"] for row in build_urls(tables[0]).where("entity = 'a'").collect()} == {
        "a",
        "shop.example/a",
    }


def test_the_gazetteer_shares_a_name_by_popularity_and_takes_corrections(tables):
    shares = {(row["text"], row["relation"]): row["share"] for row in tables[2].collect()}
    assert shares["cello", "instrument"] == pytest.approx(10 / 11)
    assert shares["tlr", "album"] == 1
    assert ("various", "album") not in shares


def test_a_telling_code_names_its_entity_and_a_name_left_out_has_its_reason(tables):
    assert [(row["spelling"], row["value"]) for row in tables[2].where("code").collect()] == [
        ("CD-1041", "b")
    ]
    dropped = {row["spelling"]: row["dropped"] for row in tables[3].dropna(subset="dropped").collect()}
    assert dropped == {"?!": "has no word", "Various": "in never_match"}


@pytest.mark.parametrize(("thousands", "ambiguous"), [(",", 16.585), (".", 16585)])
def test_popularity_is_read_as_people_write_it(spark, thousands, ambiguous):
    figures = {"16,585": 16585, "1,000,000+": 1e6, "16 585": 16585, "2.5K": 2500, "7,5": 7.5, "0.125": 0.125}
    figures |= {"1e3": 1000, "16.585": ambiguous, "many": None}
    rows = [(text, predicate, text, True) for text in figures for predicate in ("name", "plays")]
    triples = spark.createDataFrame(rows, "subject string, predicate string, object string, literal boolean")
    assert dict(build_entities(triples, DOMAIN, thousands).select("name", "popularity").collect()) == figures


def test_the_lexicon_finds_names_as_people_say_them(tables):
    speech = Speech.of(Language(**built_in("languages", "en")), DOMAIN)
    lexicon = compile_lexicon(collect_rows(tables[2].drop("share")).to_arrow(), DOMAIN, speech)
    said = {
        "long road": "The Long Road",
        "t l r": "The Long Road",
        "halvorsen": "Ingrid Halvorsen",
        "northrecords": "North Records",
        "nineteen ninety five": "1995",
    }
    for words, name in said.items():
        assert lexicon.name(lexicon.meanings(lexicon.key_of(words.split()))[0].value) == name
    assert [mention[:2] for mention in lexicon.mentions(["play", "the", "long", "road"])] == [(1, 4), (2, 4)]


def test_a_cap_keeps_whole_lists_and_the_popular_first(spark):
    rows = [(f"c{n}", 9 if n < 10 else 5 if n < 400 else 1) for n in range(500)] * 3
    kept = Counter(map(tuple, most_popular(spark.createDataFrame(rows, ["center", "weight"]), 600).collect()))
    weights = Counter(weight for _, weight in kept)
    assert set(kept.values()) == {3} and (weights[9], weights[1]) == (10, 0)
    assert 500 < kept.total() < 700
