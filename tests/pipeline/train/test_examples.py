"""The training set of a whole run on the sample, and the model that it gives."""

import polars as pl
import pytest

from clickalign import Parser
from clickalign.config.loading import load_config
from clickalign.model.example import Example, Slot
from clickalign.pipeline.label.links import with_link_counts
from clickalign.pipeline.train.cleaning import cleaned
from clickalign.pipeline.train.examples import compose_examples


@pytest.fixture(scope="module")
def parser(demo_run):
    return Parser.load(demo_run / "model")


@pytest.fixture(scope="module")
def config(sample_config):
    return load_config(sample_config, {"examples.phrases": 500, "examples.refilled": 20})


def test_cleaning_completes_sure_names_and_lets_context_give_the_role(parser, config):
    mined = Example(["the", "matrix", "directed", "by", "tom", "hanks"], [Slot(4, 6, "actor")], None)
    (mended,) = cleaned([mined], parser.lexicon, parser.speech, config.domain)
    assert mended.slots == [Slot(0, 2, "movie"), Slot(4, 6, "director")]


def test_link_probability_tells_a_name_from_an_ordinary_word(parser):
    examples = [Example(["jaws", "cast"], [Slot(0, 1, "movie")], None)] * 9
    examples += [Example(["alien", "in", "jaws"], [Slot(2, 3, "movie")], None)] * 9
    lexicon = with_link_counts(parser.lexicon, examples)
    assert [lexicon.link_probability[lexicon.key_of([word])] for word in ("jaws", "alien")] == pytest.approx(
        [18.5 / 19, 0.5 / 10]
    )


def test_synthesis_is_seeded_and_asks_for_every_relation(parser, config):
    mined = [Example(["who", "directed", "jaws"], [Slot(2, 3, "movie")], ["director"])]

    def composed(seed):
        return compose_examples(
            mined, [], parser.lexicon, config.domain, config.model_copy(update={"seed": seed})
        )

    assert composed(0) == composed(0) != composed(1)
    assert {label for example in composed(0) for label in example.implicit} == set(config.domain.parts())
    refilled = [example for example in composed(0) if example.origin == "refilled"]
    assert len({tuple(example.words) for example in refilled}) > 5
    assert all(
        e.words[:2] == ["who", "directed"] and e.slots == [Slot(2, len(e.words), "movie")] for e in refilled
    )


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
