from dataclasses import replace

import polars as pl
import pytest

from clickalign import Parser
from clickalign.ask.answerer import Answerer
from clickalign.ask.graph_query import Refusal
from clickalign.ask.sparql import to_sparql
from clickalign.config.language import Language
from clickalign.config.loading import built_in
from clickalign.model.manifest import with_manifest
from clickalign.model.parser import open_folder


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("longest james cameron movie", {"Titanic"}),
        ("who directed the longest movie", {"Akira Kurosawa"}),
        ("highest rated horror movie", {"Alien", "Psycho"}),
        ("which movie has the highest budget", {"Avatar"}),
        ("what is the lowest budget of a james cameron movie", {"6000000"}),
        ("movies with tom hanks under 90 minutes", {"Toy Story"}),
        ("movies longer than 3 hours", {"Titanic", "Seven Samurai"}),
        ("movies with tom hanks not longer than 142 minutes", {"Toy Story", "Forrest Gump"}),
        ("movies with tom hanks shorter than 142 minutes", {"Toy Story"}),
        ("movies with a budget between $230 million and $300 million", {"Avatar"}),
        ("how many movies earn more than $2 billion", {"2"}),
        ("how much did the longest james cameron movie earn", {"2200000000"}),
        ("is jaws longer than 2 hours", {"yes"}),
    ],
)
def test_bounds_and_superlatives_are_answered(answerer, answers, question, expected):
    assert answers(answerer, question) == expected


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("movies over $100 million", "Name it: budget or revenue"),
        ("movies under 5 kg", "can be compared with no relation"),
        ("the longest and cheapest movie", "need not meet both"),
        ("movies that are not the longest", "superlative"),
        ("is titanic the longest movie", "superlative"),
        ("the second longest movie", '"second"'),
        ("is seven samurai cheaper than $5 million", "no budget for Seven Samurai"),
    ],
)
def test_an_unclear_comparison_is_refused(answerer, question, reason):
    with pytest.raises(Refusal, match=reason):
        answerer.read(question)


def test_mixed_notations_are_compared_in_the_model_and_refused_as_sparql(answers, with_graph):
    answerer = with_graph(lambda triples: triples.with_columns(pl.col("object").replace("PT124M", "PT4H2M")))
    assert answers(answerer, "the longest movie") == {"Jaws"}
    with pytest.raises(Refusal, match="SPARQL cannot compare"):
        to_sparql(answerer.read("the longest movie").query, answerer.domain)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("der längste film", {"Seven Samurai"}),
        ("zeige den kürzesten film", {"Toy Story"}),
        ("filme länger als 3,25 stunden", {"Seven Samurai"}),
        ("filme von 80 bis 88 minuten", {"Toy Story", "The Lion King"}),
    ],
)
def test_german_comparisons_are_answered(demo_run, answers, question, expected, tmp_path):
    folder, german = open_folder(demo_run / "model"), Language.model_validate(built_in("languages", "de"))
    parser = Parser.from_folder(folder)
    parser = replace(
        parser,
        speech=replace(parser.speech, nouns=frozenset({"film", "filme"})),
        quantity_facts=replace(parser.quantity_facts, words=german.quantities.model_dump()),
    )
    files = {name: folder.read(name) for name in folder.header["files"]} | parser.to_files()
    settings = {**parser.settings(), "questions": german.questions.model_dump()}
    for name, content in with_manifest(files, settings).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert answers(Answerer.load(tmp_path), question) == expected
