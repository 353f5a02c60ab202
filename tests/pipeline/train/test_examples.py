"""The training set of a whole run on the sample, and the model that it gives."""

from itertools import permutations

import polars as pl
import pytest

from clickalign.config.loading import load_config
from clickalign.model.example import LOOKALIKE, OFF_DOMAIN, Example, Slot
from clickalign.pipeline.train.cleaning import Mender
from clickalign.pipeline.train.examples import Composer
from clickalign.text.privacy import STAND_IN, Privacy


@pytest.fixture(scope="module")
def parser(demo_parser):
    return demo_parser


@pytest.fixture(scope="module")
def config(sample_config):
    return load_config(sample_config, {"examples.phrases": 500, "examples.refilled": 20})


def test_cleaning_completes_sure_names_and_lets_context_give_the_role(parser, config):
    mined = Example(["the", "matrix", "directed", "by", "tom", "hanks"], [Slot(4, 6, "actor")], None)
    mended = Mender(parser.lexicon, parser.speech, config.domain, Privacy(mined.words)).mended(mined)
    assert mended.slots == [Slot(0, 2, "movie"), Slot(4, 6, "director")]


def logged(text, *slots, implicit=None, origin="mined"):
    return Example(text.split(), [Slot(*slot) for slot in slots], implicit, origin)


@pytest.fixture(scope="module")
def compose(parser, config):
    def composed(reached, unreached=(), private=(), seed=0):
        words = {word for example in [*reached, *unreached] for word in example.words} - set(private)
        settings = config.model_copy(update={"seed": seed})
        return Composer(
            reached, unreached, [], parser.lexicon, config.domain, settings, Privacy(words)
        ).examples()

    return composed


DIRECTED = logged("who directed jaws", (2, 3, "movie"), implicit=["director"])


def test_synthesis_is_seeded_and_asks_for_every_relation(compose, config):
    examples = compose([DIRECTED])
    assert examples == compose([DIRECTED]) != compose([DIRECTED], seed=1)
    assert {label for example in examples for label in example.implicit} == set(config.domain.parts())
    refilled = [example for example in examples if example.origin == "refilled"]
    assert len({tuple(example.words) for example in refilled}) > 1
    assert all(
        e.words[:2] == ["who", "directed"] and e.slots == [Slot(2, len(e.words), "movie")] for e in refilled
    )


def test_one_more_logged_query_changes_few_examples(compose):
    log = [logged(f"jaws {word}", (0, 1, "movie")) for word in map("".join, permutations("abcde", 3))]
    before, after = ({tuple(example.words) for example in compose(reached)} for reached in (log[1:], log))
    assert len(before - after) < 0.03 * len(before)


def test_a_private_word_reaches_no_example(compose):
    reached = [logged("jaws for oyelaran", (0, 1, "movie")), logged("oyelaran jaws", (0, 2, "movie"))]
    examples = compose(reached, [logged("call oyelaran", origin=OFF_DOMAIN)], private=["oyelaran"])
    words = {word for example in examples for word in example.words}
    assert STAND_IN in words and not any("oyel" in word for word in words)


def test_the_wording_says_what_a_click_on_the_central_entity_cannot(compose):
    reached = [logged("who wrote jaws", (2, 3, "movie")), logged("why jaws", (1, 2, "movie"))]
    assert [example.implicit for example in compose(reached)[:2]] == [["writer"], None]


def test_a_query_worded_like_those_that_reach_the_catalog_is_no_negative(compose):
    reached = [logged(f"who narrates {title}", (2, 3, "movie")) for title in ["jaws", "alien", "avatar"] * 2]
    lacking = logged("who narrates quillfeather", origin=OFF_DOMAIN)
    others = [logged(f"why is ice cold {number}", origin=OFF_DOMAIN) for number in range(30)]
    examples = compose(reached, [lacking, *others])
    assert [(e.origin, e.implicit) for e in examples if e.words == lacking.words] == [(LOOKALIKE, None)]
    assert sum(e.words[0] == "why" and "cold" in e.words and e.implicit == [] for e in examples) > 20


def test_phrases_teach_relations_that_no_click_can(parser, demo_run):
    clicked = set(pl.read_parquet(demo_run / "datasets/implicit/*.parquet")["relation"])
    assert "budget" not in clicked
    assert list(parser.parse("what was the budget of inception")["implicit"]) == ["budget"]


@pytest.mark.parametrize(
    ("query", "slots"),
    [
        ("films directed by spielberg", [("director", "spielberg")]),
        ("movies directed by tom hanks", [("director", "tom hanks")]),
        ("who is tom hanks", [("person", "tom hanks")]),
        ("movies released in nineteen ninety four", [("release_date", "nineteen ninety four")]),
        ("who directed quillfeather", [("movie", "quillfeather")]),
    ],
)
def test_names_are_tagged_as_people_say_them(parser, query, slots):
    assert [(slot["slot"], slot["text"]) for slot in parser.parse(query)["slots"]] == slots


def test_the_classifier_gets_the_patterns_that_the_sample_leaves_out(demo_run):
    (stage,) = demo_run.glob("stages/examples-*")
    folded, sampled = (pl.read_parquet(stage / name / "*.parquet") for name in ("folded", "examples"))
    assert (~folded["text"].is_in(sampled["text"].implode())).any()
    assert folded["weight"].max() > 2 * folded["weight"].min()
