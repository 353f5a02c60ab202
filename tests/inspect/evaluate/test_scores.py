import pytest

from clickalign.inspect.evaluate.labelled import score_parses
from clickalign.inspect.evaluate.scores import bootstrap_difference, measured, share


def parse(explicit, implicit, *slots):
    places = [dict(zip(("slot", "start", "end", "value", "entity"), slot, strict=False)) for slot in slots]
    return {"explicit": explicit, "implicit": implicit, "slots": places}


def test_explicit_and_implicit_labels_are_kept_apart_and_slots_match_exactly():
    gold = [parse(["a"], ["b"], ("a", 0, 4)), parse(["a", "c"], [], ("a", 0, 2), ("c", 3, 5))]
    found = [parse(["a", "b"], [], ("a", 0, 3)), parse(["a", "c"], [], ("a", 0, 2), ("c", 3, 5))]
    scores = score_parses(gold, found, main_slots=["a"])
    f1 = {measure: scores[measure]["micro"]["f1"] for measure in scores}
    assert f1 == pytest.approx({"relations": 75, "slots": 200 / 3, "main_slots": 50, "top_relation": 0})
    assert scores["relations"]["labels"]["implicit/b"] == {"precision": 0, "recall": 0, "f1": 0, "support": 1}


def test_a_file_of_slots_alone_gets_no_relation_score():
    gold = [parse(["a"], [], ("a", 0, 4))]
    assert list(score_parses(gold, gold, [])) == ["slots"]


def test_the_bootstrap_interval_is_near_the_binomial_one():
    before, after = [(0, 1, 1)] * 400, [(1, 1, 1)] * 80 + [(0, 1, 1)] * 320
    margin = 196 * (0.2 * 0.8 / 400) ** 0.5
    assert bootstrap_difference(before, after) == pytest.approx((20, 20 - margin, 20 + margin), abs=0.5)
    assert bootstrap_difference(after, after) == (0, 0, 0)


def test_a_shares_interval_is_near_the_binomial_one():
    found = measured([share(True)] * 300 + [share(False)] * 700)
    margin = 196 * (0.3 * 0.7 / 1000) ** 0.5
    assert found["micro"]["f1"] == 30
    assert found["interval"] == pytest.approx([30 - margin, 30 + margin], abs=0.3)
    assert measured([share(True)] * 5)["interval"] == pytest.approx([56.6, 100], abs=0.1)


def test_a_file_of_asked_relations_alone_scores_the_top_relation():
    gold = [{"slots": None, "explicit": [], "implicit": [name]} for name in "aab"]
    found = [parse(["x"], scores, ("x", 0, 1)) for scores in ({"b": 0.6, "a": 0.9}, {}, {"a": 0.9, "b": 0.6})]
    scores = score_parses(gold, found, [])
    assert {name: each["micro"]["f1"] for name, each in scores.items()} == {
        "top_relation": pytest.approx(100 / 3)
    }


def test_values_are_scored_by_name_or_id_and_only_where_the_gold_states_one():
    gold = [parse([], [], ("a", 0, 4, "NIKE"), ("b", 5, 7, None, "p1"), ("c", 8, 9), ("d", 10, 12, "Red"))]
    found = [
        parse([], [], ("a", 0, 3, "Nike"), ("b", 5, 7, "Air", "p1"), ("c", 8, 9, "M"), ("d", 10, 12, "Rust"))
    ]
    scores = score_parses(gold, found, [])
    assert scores["values"]["queries"] == [(2, 3, 3)]
    assert scores["slots"]["queries"] == [(3, 4, 4)]
