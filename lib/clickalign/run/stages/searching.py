"""The stage that fits the rewrite to this catalog and log."""

import json
from dataclasses import replace

import polars as pl

from clickalign.model.search_facts import SearchFacts
from clickalign.pipeline.learn.searching import dependable_relations, search_weights
from clickalign.run.stages.learning import TWIN, document_properties, twin_of
from clickalign.run.stages.lexicon import best_known_names
from clickalign.run.stages.packaging import trained_parser
from clickalign.run.work import Work
from clickalign.search.embedded import EmbeddedIndex
from clickalign.search.rewriter import Rewriter
from clickalign.text.tokens import normalise

SEARCHED_QUERIES = 1_000
# A word that the catalog itself negates in this share of its uses, as in "non slip", is negated to describe.
USUALLY_NEGATED = 0.1


def search(work: Work) -> None:
    """Also writes `held_out.json`, from a twin that has not seen the held-out queries."""
    questions = work.config.language.questions
    negations = sorted(set(map(normalise, questions.negations)))
    facts = SearchFacts(
        negations=negations,
        alternatives=list(map(normalise, questions.either)),
    )
    facts = replace(
        facts, negated_in_names=_negated_in_names(best_known_names(work)["text"], facts.negation_ends)
    )
    parser = trained_parser(work)
    if parser.forecaster is None:
        work.write(facts.to_files())
        return
    notes, language = json.loads(work.read(f"{TWIN}/notes.json")), work.config.language.code
    facts, documents = replace(facts, synonyms=notes["synonyms"]), parser.forecaster.documents
    rewriter = Rewriter(replace(twin_of(parser, work), search=facts))
    texts = [text for text, _, _ in notes["queries"]]
    clicks = [
        {int(document): share for document, share in clicked.items()} for _, _, clicked in notes["queries"]
    ]
    readings = list(map(rewriter.parser.read, texts))

    index = EmbeddedIndex(document_properties(work), parser.domain, language)
    searches = list(map(rewriter.unweighted, readings[:SEARCHED_QUERIES]))
    weights, gain = search_weights(index, searches, clicks[:SEARCHED_QUERIES])
    facts = replace(facts, weights=weights, dependable=dependable_relations(readings, clicks, documents))
    work.write(facts.to_files())
    figures = {
        "search": gain | {"weights": weights, "filtered": facts.dependable},
        "ranking": notes["weights"],
    }
    (work.folder / "held_out.json").write_json(figures)


def _negated_in_names(names: pl.Series, negations: set[str]) -> list[str]:
    words = names.str.split(" ").to_frame("word").with_row_index("row").explode("word")
    words = words.with_columns(before=pl.col("word").shift().over("row"), uses=pl.len().over("word"))
    pairs = words.filter(pl.col("before").is_in(list(negations))).group_by("before", "word", "uses").len()
    usual = pairs.filter(pl.col("len") >= USUALLY_NEGATED * pl.col("uses"))
    return sorted(usual["before"] + " " + usual["word"])
