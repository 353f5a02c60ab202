"""What the bundled shop's run learns from its clicks."""

import json
import shutil

import numpy as np
import polars as pl
import pytest

from clickalign import Parser
from clickalign.cli import main
from clickalign.model.partial import by_telling_words
from clickalign.model.ranker import scaled_terms


@pytest.fixture(scope="module")
def parser(shop_run):
    return Parser.load(shop_run / "model")


def values(parse):
    return {slot["slot"]: slot["value"] for slot in parse["slots"]}


def test_nicknames_are_learned_with_their_evidence(shop_run):
    learned = pl.read_parquet(shop_run / "datasets/learned").filter(kind="name")
    assert (
        dict(learned.select("text", "value").rows()).items()
        >= {"tnf": "The North Face", "rucksack": "Backpacks"}.items()
    )
    assert (learned["share"] > 2 * learned["chance"]).all()
    assert set(learned["text"]).isdisjoint({"cheap", "sale", "best", "review", "buy"})


def test_a_learned_name_labels_the_log_and_is_found_even_when_misspelled(shop_run, parser):
    logged = pl.read_parquet(shop_run / "datasets/queries").filter(
        pl.col("text").str.starts_with("tnf "), pl.col("entity").is_not_null()
    )
    assert logged["slots"].list.first().struct["slot"].eq("brand").mean() > 0.9
    parse = parser.parse("Tnf rucksak")
    assert parse["corrected"] == "Tnf rucksack"
    assert values(parse) == {"brand": "The North Face", "category": "Backpacks"}
    assert [slot["text"] for slot in parse["slots"]] == ["Tnf", "rucksak"]


def test_likely_predicts_what_the_query_does_not_name(shop_run, parser):
    product = pl.read_csv(shop_run / "sample/products.csv").row(
        by_predicate=pl.col("product_name") == "Nova Peak", named=True
    )
    likely = parser.parse("nova peak")["likely"]
    assert likely["product"][0]["entity"] == product["sku"] and likely["product"][0]["score"] > 0.7
    assert likely["brand"][0]["value"] == product["brand"]
    assert parser.parse("how much is the nova peak")["likely"] == likely
    assert parser.parse("merino")["likely"]["category"][0]["value"] == "Socks"
    assert parser.parse("weather tomorrow")["likely"]["product"][0]["score"] < 0.5


@pytest.mark.parametrize("query", ["red nike shoes", "nova", "socks for kids", "nothing known"])
def test_the_ranker_gives_the_best_of_a_plain_sum(parser, query):
    ranker = parser.forecaster.ranker
    terms, scale = scaled_terms(query.split(), "en")
    scores = ranker.arrays["prior"].astype(float)
    for term in terms:
        for document, impact in zip(
            *(ranker.arrays[name][ranker.postings(term)] for name in ("document", "impact")), strict=True
        ):
            scores[document] += scale * impact
    best = ranker.best(query.split(), 5, depth=np.inf)
    assert [scores[document] for document, _ in best] == pytest.approx(sorted(scores)[:-6:-1], abs=1e-3)


@pytest.mark.parametrize(
    ("words", "expected"),
    [("peak nova", ["Nova Peak"]), ("the peak of nova", ["Nova Peak"]), ("nova peak zebra", [])],
)
def test_a_part_of_a_name_links_to_the_likely_result_that_has_its_words(parser, words, expected):
    forecast = parser.forecaster.forecast(["nova", "peak"], ["nova", "peak"])
    links = by_telling_words(words.split(), [], forecast, parser.forecaster, parser.speech.stop_words)
    assert [link.value for link, _ in links] == expected


def test_fixes_overrule_what_was_learned(shop_run, tmp_path):
    model = str(shutil.copytree(shop_run / "model", tmp_path / "model"))
    fixes = {
        "format": 1,
        "aliases": [{"text": "rucksack", "value": "Socks"}],
        "never_match": ["tnf"],
        "pins": [],
    }
    (tmp_path / "model/fixes.json").write_text(json.dumps(fixes))
    parse = Parser.load(model).parse("tnf rucksack")
    assert values(parse) == {"category": "Socks"}
    assert parse["likely"]["category"][0]["value"] == "Socks"
    assert parse["likely"]["brand"] == Parser.load(model).parse("socks")["likely"]["brand"]


def test_the_demo_ends_with_a_search_before_and_after(shop_demo, capsys):
    before, after = shop_demo[1].partition("before and after")[2].split("\n\n")[1].split("  after ")
    assert "price <= 100" in before and "The North Face, Backpacks" in after.splitlines()[0]
    main(["preview", "--run", str(shop_demo[0]), "socks under $1"])
    assert "relaxed   price <= 1" in capsys.readouterr().out
