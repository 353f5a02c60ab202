import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickalign.ask.graph_query import Refusal
from clickalign.cli import main


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("who played jake sully in avatar", {"Sam Worthington"}),
        ("who did zoe saldana play in avatar", {"Neytiri"}),
        ("Who directed Titanic?", {"James Cameron"}),
        ("who directed titanic 1953", {"Jean Negulesco"}),
        ("when did avatar come out", {"2009"}),
        ("what is avatar about", {"aliens", "colonization"}),
        ("movies with leonardo dicaprio and kate winslet", {"Titanic"}),
        ("the movie where tom hanks plays woody", {"Toy Story"}),
        ("movies directed by james cameron before 1990", {"The Terminator"}),
        ("movies with sigourney weaver that are not horror", {"Avatar"}),
        ("movies with sigourney weaver not directed by james cameron", {"Alien"}),
        ("which films did james cameron direct without kate winslet", {"Avatar", "The Terminator"}),
        ("who directed kate winslet in titanic", {"James Cameron"}),
        ("who directed avatar or jaws", {"James Cameron", "Steven Spielberg"}),
        ("how many movies did james cameron direct", {"3"}),
        ("how many stars did avatar get", {"7.9"}),
        ("is avatar a comedy", {"no"}),
        ("did james cameron direct titanic", {"yes"}),
    ],
)
def test_questions_are_answered_from_the_graph(answerer, question, answers):
    assert {answer["value"] for answer in answerer.answer(answerer.read(question).query)} == answers


@pytest.mark.parametrize(
    ("wording", "period"),
    [
        ("from 1990", "is 1990"),
        ("before 1990", "is 1989 or earlier"),
        ("up to 1990", "is 1990 or earlier"),
        ("after nineteen ninety", "is 1991 or later"),
        ("no later than 1990", "is 1990 or earlier"),
        ("not before 1990", "is not 1989 or earlier"),
        ("from 1990 on", "is 1990 or later"),
        ("after the 80s", "is 1990 or later"),
        ("between 1995 and 1990", "is 1990 to 1995"),
        ("from 1990 to 1995", "is 1990 to 1995"),
        ("from 1999 or before 1980", "is 1999 or 1979 or earlier"),
    ],
)
def test_bounds_on_a_year_are_understood(answerer, wording, period):
    query = answerer.read(f"movies starring tom hanks {wording}").query
    assert str(query) == f"movie where actor is Tom Hanks; release_date {period}"


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("newest james cameron movie", '"newest"'),
        ("good movies starring tom hanks", '"good"'),
        ("movies like avatar", '"like"'),
        ("movies by the director of avatar", '"director"'),
        ("where was james cameron born", '"born"'),
        ("who is james cameron", "asks nothing"),
        ("tom hanks movies that won an oscar", '"oscar"'),
        ("science fiction movies -horror", "sign '-'"),
        ("movies with tom hanks <1990", "unclear what .<1990. bounds"),
        ("movies with tom hanks or directed by james cameron", "cannot be alternatives"),
        ("who directed avatar and titanic", "all of these must hold, or any"),
        ("films with tom hanks, kate winslet or billy zane", "all of these must hold, or any"),
        ("movies that are not horror and comedy", "may cover one or both"),
        ("movies that tom hanks is not in", "followed by no value"),
        ("who did not direct comedy movies", "unclear whether"),
        ("who did not play jake sully", "rule out a whole movie"),
        ("show me movies", "names nothing"),
        ("🎬", "no word"),
        ("avatar " * 200, "the limit is 1000"),
    ],
)
def test_what_is_not_understood_is_refused_with_the_reason(answerer, question, reason):
    with pytest.raises(Refusal, match=reason):
        answerer.read(question)


@given(
    st.sampled_from(["movies", "show me films", "who directed movies"]),
    st.lists(
        st.sampled_from(
            [
                ("with tom hanks", "actor is Tom Hanks"),
                ("without kate winslet", "actor is not Kate Winslet"),
                ("that are not horror", "genre is not horror"),
                ("but no science fiction", "genre is not science fiction"),
                ("not in french", "language is not French"),
                ("before 1990", "release_date is 1989 or earlier"),
                ("since 1975", "release_date is 1975 or later"),
                ("written by james cameron", "writer is James Cameron"),
            ]
        ),
        min_size=1,
        max_size=3,
        unique=True,
    ),
)
def test_every_condition_is_kept_as_stated_or_the_question_is_refused(answerer, opening, parts):
    with contextlib.suppress(Refusal):
        query = answerer.read(" ".join([opening, *(wording for wording, _ in parts)])).query
        # The role of a name is the tagger's choice. Its value and its sign are not.
        kept = [str(constraint).partition(" ")[2] for constraint in query.constraints]
        assert kept == [meaning.partition(" ")[2] for _, meaning in parts]


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("horror movies starring tom hanks", "no movie where genre is horror; actor is Tom Hanks"),
        ("how much did titanic 1953 earn", "no revenue for Titanic"),
    ],
)
def test_no_answer_comes_with_the_reason(answerer, question, reason):
    query = answerer.read(question).query
    with pytest.raises(Refusal, match=reason):
        answerer.answer(query)


def test_the_command_prints_answers_apart_from_its_reading(demo_run, capsys):
    main(["ask", "--model", str(demo_run / "model"), "who played jake sully in avatar"])
    assert capsys.readouterr() == (
        "Sam Worthington\n",
        "Read as: actor where character is Jake Sully; movie is Avatar\n",
    )


def test_json_has_the_query_the_notes_and_the_total(demo_run, capsys):
    options = ["--model", str(demo_run / "model"), "--format", "json", "--limit", "1"]
    main(["ask", *options, "movies directed by stephen spielberg"])
    printed = json.loads(capsys.readouterr().out)
    assert printed["notes"] == ['"stephen spielberg" is taken as Steven Spielberg']
    assert (printed["query"]["asked"], len(printed["answers"]), printed["total"]) == ("movie", 1, 4)
