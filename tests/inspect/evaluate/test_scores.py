import pytest

from clickalign.inspect.evaluate.labelled import score_parses
from clickalign.inspect.evaluate.scores import bootstrap_difference


def parse(explicit, implicit, *slots):
    places = [dict(zip(("slot", "start", "end"), slot, strict=True)) for slot in slots]
    return {"explicit": explicit, "implicit": implicit, "slots": places}


def test_explicit_and_implicit_labels_are_kept_apart_and_slots_match_exactly():
    gold = [parse(["a"], ["b"], ("a", 0, 4)), parse(["a", "c"], [], ("a", 0, 2), ("c", 3, 5))]
    found = [parse(["a", "b"], [], ("a", 0, 3)), parse(["a", "c"], [], ("a", 0, 2), ("c", 3, 5))]
    scores = score_parses(gold, found, main_slots=["a"])
    f1 = {measure: scores[measure]["micro"]["f1"] for measure in scores}
    assert f1 == pytest.approx({"relations": 75, "slots": 200 / 3, "main_slots": 50})
    assert scores["relations"]["labels"]["implicit/b"] == {"precision": 0, "recall": 0, "f1": 0, "support": 1}


def test_a_file_of_slots_alone_gets_no_relation_score():
    gold = [parse(["a"], [], ("a", 0, 4))]
    assert list(score_parses(gold, gold, [])) == ["slots"]


def test_the_bootstrap_interval_is_near_the_binomial_one():
    before, after = [(0, 1, 1)] * 400, [(1, 1, 1)] * 80 + [(0, 1, 1)] * 320
    margin = 196 * (0.2 * 0.8 / 400) ** 0.5
    assert bootstrap_difference(before, after) == pytest.approx((20, 20 - margin, 20 + margin), abs=0.5)
    assert bootstrap_difference(after, after) == (0, 0, 0)
