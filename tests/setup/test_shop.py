"""One whole run of the shop example, with a second log that holds what must stay private."""

import json

import polars as pl
import pytest

from clickalign import Parser
from clickalign.cli import main
from clickalign.config.loading import PACKAGE

PAGE = "https://www.shop.example/p/aero-arc"
SECRETS = [
    "zebedee",
    "4155550134",
    "555-0134",
    "555 0134",
    "1111 1111",
    "u-quokka",
    "s-wombat",
    "v-numbat",
    "pangolin",
]
QUERIES = ["aero arc zebedee@mail.example", "aero arc 415-555-0134", "aero arc 4111 1111 1111 1111"]
ISBN = "9780306406157"


@pytest.fixture(scope="module")
def out(spark, tracking_uri, tmp_path_factory):
    folder, shop = tmp_path_factory.mktemp("shop"), PACKAGE / "examples/shop"
    visit = {"user_id": "u-quokka", "session_id": "s-wombat", "url": f"{PAGE}?sessionid=v-numbat"}
    visits = [
        visit | {"query": q, "user_id": f"u-quokka{n}"}
        for q in [*QUERIES, f"aero arc {ISBN}"]
        for n in (1, 2)
    ]
    visits.append(visit | {"query": "aero arc pangolin"})
    (folder / "visits.jsonl").write_text("".join(json.dumps(each) + "\n" for each in visits))
    pl.read_csv(shop / "products.csv").with_columns(ean=pl.lit(ISBN)).write_csv(folder / "products.csv")
    settings = {
        "graph.path": folder / "products.csv",
        "clicks.path": f"[{shop}/search-console.csv, {folder}/visits.jsonl]",
        "min_clicks": 2,
        "domain.never_match": "Orange",
        "examples": "{refilled: 300, phrases: 1000, off_domain: 100}",
    }
    overrides = [f"--set={key}={value}" for key, value in settings.items()]
    main(["run", str(shop / "config.yaml"), "--out", str(folder / "out"), *overrides])
    return folder / "out"


def slots(out, query):
    return {slot["slot"]: slot["value"] for slot in Parser.load(out / "model").parse(query)["slots"]}


def test_keyword_queries_are_learned_from(out):
    assert slots(out, "red nike running shoes") == {
        "color": "Red",
        "brand": "Nike",
        "category": "Running Shoes",
    }
    learned = pl.read_parquet(out / "datasets/examples/*.parquet").filter(origin="mined")["text"]
    keywords = pl.read_parquet(out / "datasets/queries/*.parquet").filter(natural=False)["text"]
    assert learned.is_in(keywords.implode()).mean() > 0.5


def test_unknown_words_hide_no_name_and_ask_for_nothing(out):
    assert slots(out, "lightweight nike trail gear") == {"brand": "Nike"}
    assert Parser.load(out / "model").parse("weather tomorrow")["implicit"] == {}


def test_an_alias_matches_and_a_name_never_to_match_does_not(out):
    assert slots(out, "gray puma trainers") == {"color": "Grey", "brand": "Puma", "category": "Sneakers"}
    names = pl.read_parquet(out / "datasets/gazetteer/*.parquet")["text"]
    assert "pink" in names and "orange" not in names
    assert slots(out, "orange puma hoodies") == {"brand": "Puma", "category": "Hoodies"}


def test_private_queries_are_counted_and_a_catalog_code_survives(out):
    dropped = pl.read_parquet(out / "datasets/dropped_clicks/*.parquet").filter(
        pl.col("file").str.contains("visits")
    )
    assert dict(dropped.select("reason", "rows").rows()) == {
        "private: e-mail address": 2,
        "private: phone or card number": 4,
    }
    assert f"aero arc {ISBN}" in pl.read_parquet(out / "datasets/queries/*.parquet")["text"]


def test_nothing_private_is_in_any_file_of_the_output(out):
    def content(file):
        return (
            pl.read_parquet(file).write_ndjson() if file.suffix == ".parquet" else file.read_text("latin-1")
        )

    contents = {file: content(file) for file in out.rglob("*") if file.is_file()}
    assert any(ISBN in text for text in contents.values())
    found = {
        (file.relative_to(out).parts[:2], s) for file, text in contents.items() for s in SECRETS if s in text
    }
    # A query below min_clicks stays in its file's stored counts, to which a later file may add.
    assert found == {(("stages", "counts"), "pangolin")}
