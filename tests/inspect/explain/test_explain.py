import json
import math
import shutil

import polars as pl
import pytest

from clickalign.cli import main
from clickalign.inspect.explain import features


@pytest.fixture
def explain(demo_run, capsys):
    def explained(query, *source):
        main(["explain", *(source or ["--run", str(demo_run)]), "--format", "json", query])
        return json.loads(capsys.readouterr().out)

    return explained


@pytest.fixture(scope="module")
def logged(demo_run):
    return pl.read_parquet(demo_run / "datasets/queries/*.parquet").sort("text")


def test_a_logged_query_shows_the_clicks_and_matches_behind_its_labels(explain, logged):
    row = logged.filter(pl.col("pattern") == "who directed [movie]", pl.col("not_in_implicit").is_null()).row(
        0, named=True
    )
    log = explain(row["query"].upper() + "?")["log"]
    assert sum(click["clicks"] for click in log["clicks"]) == row["clicks"]
    assert log["asked"] == {key: row["asked"][key] for key in ("relation", "entity")}
    (entity,) = (entity for entity in log["entities"] if entity["entity"] == row["asked"]["entity"])
    assert entity["url"] in {click["url"] for click in log["clicks"]}
    assert ("movie", row["slots"][0]["name"]) in {(m["relation"], m["name"]) for m in entity["matches"]}


def test_a_dropped_query_shows_the_reason(demo_run, logged, capsys):
    query = logged.filter(pl.col("not_in_slots") == "no click reached an entity")["query"][0]
    main(["explain", "--run", str(demo_run), query])
    assert "dropped from the slots set: no click reached an entity" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("avatar for ann@mail.example", "e-mail address"),
        ("call 415 555 0134", "phone or card number"),
        ("avatar " * 200, "too long"),
        ("", "no query"),
        ("nobody typed this", "the log does not have it"),
    ],
)
def test_an_absent_query_shows_why(explain, query, reason):
    assert reason in explain(query)["log"]["absent"]


def test_a_model_away_from_its_run_explains_the_parse_alone(explain, demo_run, tmp_path):
    found = explain(
        "who directed avatar", "--model", str(shutil.copytree(demo_run / "model", tmp_path / "model"))
    )
    assert found["log"] is None
    assert [word["tag"] for word in found["words"]] == ["O", "O", "B-movie"]
    assert sum(found["words"][2]["features"].values()) > 0
    best = found["relations"][0]
    assert best["label"] == "implicit:director" and "dire" in next(iter(best["features"]))


def test_a_relations_features_add_up_to_its_score(demo_parser, monkeypatch):
    monkeypatch.setattr(features, "SHOWN_FEATURES", 1000)
    classifier = demo_parser.relations.classifier
    rival = features.features_behind("who wrote inception", demo_parser)["relations"][1]
    margin = classifier.arrays["bias"][classifier.labels.index(rival["label"])] + sum(
        rival["features"].values()
    )
    assert 1 / (1 + math.exp(-margin)) == pytest.approx(rival["score"], rel=0.1, abs=1e-4)


def test_a_tags_gains_are_the_crfs_own_weights(demo_parser):
    tagger = demo_parser.tagger
    weights = tagger.engine.info().state_features
    for feature, tag in list(weights)[::500]:
        expected = weights[feature, tag] - weights.get((feature, "O"), 0)
        assert tagger.gain(feature, tag, "O") == pytest.approx(expected, abs=1e-4)


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    with pytest.raises(SystemExit, match=r"has no run\.json"):
        main(["explain", "--run", str(tmp_path), "avatar"])


def test_what_was_learned_of_a_querys_words_comes_with_its_evidence(explain, demo_run):
    row = pl.read_parquet(demo_run / "datasets/learned/*.parquet").row(0, named=True)
    assert row in explain(f"show me {row['text']}")["learned"]
    assert explain("kettle")["learned"] == []
