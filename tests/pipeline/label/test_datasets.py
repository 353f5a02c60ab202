"""The datasets of a whole run on the sample."""

import polars as pl
import pytest

from clickalign.model.example import slots_of
from clickalign.text.tokens import normalise


@pytest.fixture(scope="module")
def table(demo_run):
    return lambda name: pl.read_parquet(demo_run / "datasets" / name / "*.parquet")


def test_each_slot_points_at_its_words_and_at_a_value_related_to_the_clicked_entity(table):
    properties = table("properties").select("center", "relation", "value").rows()
    centers = {}
    for center, _, value in properties:
        centers.setdefault(value, set()).add(center)
    known, rows = set(properties), table("explicit").to_dicts()
    assert len(rows) > 1000
    for row in rows:
        assert row["url"] and row["source"] in ("graph_urls", "seed_walk")
        for slot in row["slots"]:
            words = row["text"].split()[slot["first"] : slot["last"]]
            assert normalise(row["query"][slot["start"] : slot["end"]]).split() == words
            assert slot["score"] >= (100 if " ".join(words) == slot["name"] else 85)
            assert any((c, slot["slot"], slot["value"]) in known for c in centers[row["entity"]])


def test_queries_with_and_without_a_central_name_weigh_about_the_same(table):
    named, unnamed = table("explicit").group_by("names_center").agg(pl.col("weight").sum())["weight"]
    assert named == pytest.approx(unnamed, rel=0.4)


def test_a_query_never_names_what_it_asks_for(table):
    rows = table("implicit").to_dicts()
    assert {row["relation"] for row in rows} >= {"movie", "director", "actor"}
    assert all(row["entity"] not in [slot["value"] for slot in row["slots"]] for row in rows)


def test_patterns_are_ranked_under_the_relation_that_they_ask_for(table):
    asking = table("patterns").filter(pattern="who directed [movie]").sort("weight", descending=True)
    assert asking["relation"][0] == "director"
    for _, patterns in table("patterns").sort("rank").group_by("relation"):
        assert patterns["weight"].is_sorted(descending=True)


def test_iob_tags_say_the_same_as_the_slots_and_the_three_sets_nest(table):
    rows = table("slots")
    for row in rows.iter_rows(named=True):
        assert slots_of(row["tags"]) == [(s["first"], s["last"], s["slot"]) for s in row["slots"]]
    assert 0 < rows["grammatical"].sum() < rows["natural"].sum() < len(rows)
    assert rows.filter("grammatical")["natural"].all()


def test_no_held_out_query_is_a_mined_training_example(table):
    queries, taught = (
        table("queries"),
        table("examples").filter(~pl.col("origin").is_in(["refilled", "phrases"])),
    )
    held_out = set(queries.filter("held_out")["text"])
    assert held_out and len(taught) and queries["text"].is_unique().all()
    assert held_out.isdisjoint(taught["text"])
