"""No guess is stated as a fact."""

import shutil

import polars as pl
import pytest

from clickalign.ask.answerer import Answerer
from clickalign.ask.graph_query import Refusal
from clickalign.cli import main


def renamed(old, new):
    return lambda triples: triples.with_columns(pl.col("object").replace(old, new))


def without(film, predicate):
    gone = pl.col("subject").str.ends_with(film) & pl.col("predicate").str.ends_with(predicate)
    return lambda triples: triples.filter(~gone)


@pytest.mark.parametrize("question", ["is amelie in japanese", "is amelie not in japanese"])
def test_no_answer_rests_on_a_relation_that_the_entity_lacks(answerer, answers, with_graph, question):
    assert answers(answerer, question) == {"yes" if " not " in question else "no"}
    with pytest.raises(Refusal, match="no language for Amélie"):
        with_graph(without("amelie-2001", "inLanguage")).read(question)


def test_one_known_fact_is_enough_for_a_no(answers, with_graph):
    assert answers(with_graph(without("amelie-2001", "inLanguage")), "is amelie a western in japanese") == {
        "no"
    }


@pytest.mark.parametrize("written", ["The Neo", "Thomas Anderson / Neo"])
def test_a_character_is_found_under_its_other_spellings(answers, with_graph, written):
    assert answers(with_graph(renamed("Neo", written)), "did keanu reeves play neo in the matrix") == {"yes"}


def test_a_fuller_name_is_no_ground_for_a_no(answers, with_graph):
    answerer = with_graph(renamed("Woody", "Sheriff Woody Pride"))
    with pytest.raises(Refusal, match="may be the character Sheriff Woody Pride"):
        answerer.read("did tom hanks play woody in toy story")
    assert answers(answerer, "did tim allen play woody in toy story") == {"no"}


def test_a_role_that_the_question_does_not_give_is_no_ground_for_a_no(answerer, answers):
    assert answers(answerer, "did tom hanks direct toy story") == {"no"}
    try:
        assert answers(answerer, "is jaws a john williams movie") == {"yes"}
    except Refusal as refusal:
        assert "John Williams is the composer" in str(refusal)


def test_a_lesser_namesake_does_not_answer_for_the_known_title(answerer, answers, with_graph):
    assert answers(answerer, "did clifton webb star in titanic") == {"yes"}
    with pytest.raises(Refusal, match="depends on the movie"):
        with_graph(without("titanic-1997", "genre")).read("is titanic a drama")


def test_a_count_of_what_the_catalog_does_not_list_is_not_zero(answers, with_graph):
    with pytest.raises(Refusal, match="no writer for Jaws"):
        answers(with_graph(without("jaws-1975", "author")), "how many writers does jaws have")


@pytest.mark.parametrize("question", ["how many titanic movies are there", "titanic movies"])
def test_a_series_is_refused_with_its_titles(answerer, question):
    with pytest.raises(Refusal, match=r"one movie or a series.*Titanic"):
        answerer.read(question)


def test_a_title_after_a_mediator_s_verb_is_the_character(answerer, answers):
    assert answers(answerer, "who plays shrek") == {"Mike Myers"}
    assert answers(answerer, "who played barbie") == {"Margot Robbie"}
    with pytest.raises(Refusal, match="such as its Rocky Balboa"):
        answerer.read("who played rocky")


@pytest.mark.parametrize(
    ("question", "label", "has_rival"),
    [
        ("who directed 1975", "movie", False),
        ("when was 1975 released", "movie", False),
        ("who starred in 1975", "release_date", True),
        ("who directed movies in 1975", "release_date", False),
    ],
)
def test_a_title_that_is_a_year_is_read_by_its_place(
    demo_run, answerer, tmp_path, question, label, has_rival
):
    model = shutil.copytree(demo_run / "model", tmp_path / "model")
    main(["fix", "--model", str(model), "alias", "1975", "Casablanca"])
    read, rival = Answerer.load(model).titles.with_year_read(answerer.splitter.split(question))
    assert (read.terms[0].label, rival is not None) == (label, has_rival)


def test_a_year_that_stands_as_a_title_is_one(answerer, answers):
    with pytest.raises(Refusal, match='no movie called "1999"'):
        answerer.read("who directed 1999")
    assert answers(answerer, "who directed movies from 1999") == {"Lana Wachowski", "Lilly Wachowski"}


def test_too_many_conditions_are_refused(answerer):
    with pytest.raises(Refusal, match="conditions, and the limit is"):
        answerer.read("movies " + "not horror " * 80)
