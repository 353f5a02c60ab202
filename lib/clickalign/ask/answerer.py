"""Answering questions from a model folder."""

import io
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import polars as pl

from clickalign.ask.asked import AskedFinder
from clickalign.ask.certainty import Verifier
from clickalign.ask.conditions import constraints_of
from clickalign.ask.graph_query import Constraint, GraphQuery, Refusal, Value, mediator_of
from clickalign.ask.question import Question, Splitter
from clickalign.ask.store import GRAPH_FILE, MAX_TRIPLES, Graph
from clickalign.ask.titles import TitleReader
from clickalign.ask.vocabulary import Vocabulary
from clickalign.config.domain import Domain
from clickalign.config.language import Questions
from clickalign.model.example import Slot
from clickalign.model.lexicon import Form
from clickalign.model.manifest import ModelFolder
from clickalign.model.parser import MAX_ALTERNATIVES, Parser, open_folder
from clickalign.quantities.values import number_of

# A rival reading of a name is mentioned from this score up.
NOTEWORTHY = 0.05


@dataclass(frozen=True)
class Reading:
    query: GraphQuery
    notes: list[str]
    """Each choice that the reader should know of: a mended spelling, or one of several namesakes."""


class Answerer:
    def __init__(self, folder: ModelFolder) -> None:
        self.folder, parser = folder, Parser.from_folder(folder)
        self.domain = Domain.model_validate(parser.domain)
        questions = Questions.model_validate(folder.header["questions"])
        self.vocabulary = Vocabulary(self.domain, questions, parser.speech)
        self.splitter = Splitter(parser, self.vocabulary)
        self.titles = TitleReader(parser, self.vocabulary)
        self.has_graph = GRAPH_FILE in folder.header["files"]

    @staticmethod
    def load(path: str | Path) -> Answerer:
        return Answerer(open_folder(path))

    @cached_property
    def graph(self) -> Graph:
        if not self.has_graph:
            raise Refusal(
                f"The model holds no graph, since the catalog has over {MAX_TRIPLES:,} triples. "
                "Send the query from --format sparql or --format opensearch to your own store."
            )
        triples = pl.read_parquet(io.BytesIO(self.folder.read(GRAPH_FILE)))
        return Graph(triples, self.domain, partial(number_of, finder=self.splitter.parser.quantities))

    @cached_property
    def verifier(self) -> Verifier:
        return Verifier(self.graph, self.vocabulary.speech.articles)

    def read(self, text: str) -> Reading:
        """Raises `Refusal` unless every word of the question is accounted for, and it has one reading."""
        question, rival = self.titles.with_year_read(self.splitter.split(text))
        question = self._with_title_as_value(question)
        query = self._query(question)
        if rival and (titled := self._answerable(rival)):
            if self.has_graph and not self.graph.answers(replace(query, form="list")):
                question, query = rival, titled
            else:
                raise Refusal(f"The year may be a title. The question is either ({query}) or ({titled}).")
        for term in question.terms:
            named = [c for c in query.constraints if c.relation == term.label == self.domain.center.name]
            if any(not c.negated and term.links[0][0].entity in {v.entity for v in c.values} for c in named):
                counted = query.form == "count" and query.asked == term.label
                self.titles.refuse_series(
                    question, term, counted or any(c.extreme for c in query.constraints)
                )
        if query.form == "whether" and self.has_graph:
            self.verifier.settle(query, self._meant(question), self._guessed(question))
        return Reading(query, _notes(question, query))

    def answer(self, query: GraphQuery) -> list[dict[str, Any]]:
        """Raises `Refusal`, with the reason, where the catalog has no answer."""
        center, answers = self.domain.center.name, self.graph.answers(query)
        # That the catalog lists no actor of a film does not make their number 0.
        if answers and not (query.form == "count" and query.asked != center and answers[0]["value"] == "0"):
            return answers
        if query.asked != center and (met := self.graph.answers(GraphQuery(center, query.constraints))):
            names = [answer["value"] for answer in met[:3]] + ["others"] * (len(met) > 3)
            raise Refusal(f"The catalog has no {query.asked} for {', '.join(names)} ({query}).")
        raise Refusal(f"The catalog has no {center} where {query.conditions}.")

    def _query(self, question: Question) -> GraphQuery:
        asked = AskedFinder(question, self.vocabulary).find()
        constraints = map(self._as_in_catalog, constraints_of(question, asked, self.vocabulary))
        query = self._in_form(GraphQuery(asked, tuple(dict.fromkeys(constraints))), question)
        if query.form != "list" and any(constraint.extreme for constraint in query.constraints):
            raise Refusal('A superlative goes with "which", not with a count or a yes-or-no question.')
        return query

    def _as_in_catalog(self, constraint: Constraint) -> Constraint:
        if constraint.is_numeric and self.has_graph:
            return replace(constraint, decimal_mark=self.graph.decimal_mark(constraint.relation))
        if constraint.values and mediator_of(self.domain, constraint.relation) and self.has_graph:
            return self.verifier.with_same_names(constraint)
        return constraint

    def _answerable(self, question: Question) -> GraphQuery | None:
        with suppress(Refusal):
            query = self._query(question)
            return query if not self.has_graph or self.graph.answers(replace(query, form="list")) else None
        return None

    def _with_title_as_value(self, question: Question) -> Question:
        if not (found := self.titles.as_value(question, AskedFinder(question, self.vocabulary).find())):
            return question
        term, relation = found
        title, name = term.links[0][0], question.text(term)
        if not self.has_graph:
            raise Refusal(f'"{name}" may be the {term.label} {title.value} or a {relation}. Say which.')
        held = self.verifier.value_called(name, relation, Value(title.value, title.entity))
        link = title._replace(value=held.name, entity=held.entity, form=Form.FULL)
        return self.titles.relabelled(question, term, relation, [(link, 1.0)])

    def _guessed(self, question: Question) -> set[str]:
        """The relations of values whose role no word of the question gives."""
        said = [
            question.words[at]
            for at in question.loose
            if question.words[at] not in self.vocabulary.speech.nouns
        ]
        labels = {term.label for term in question.terms if not term.period}
        return {label for label in labels if not any(self.vocabulary.holding(word, label) for word in said)}

    def _meant(self, question: Question) -> tuple[Value, ...]:
        """What the question's titles mean with no context: each one's best known bearer, or a whole series."""
        meant, linker = [], self.splitter.parser.linker
        for term in (term for term in question.terms if term.label == self.domain.center.name):
            links = [link for link, _ in linker.link(question.words, [Slot(*term[:3])])[0]]
            chosen = (
                [link for link in links if link.form == Form.PART]
                if links[0].form == Form.PART
                else links[:1]
            )
            meant += [Value(link.value, link.entity) for link in chosen]
        return tuple(meant)

    def _in_form(self, query: GraphQuery, question: Question) -> GraphQuery:
        center, relation = self.domain.center.name, self.domain.relations.get(query.asked)
        if any(mark.kind == "counting" for mark in question.marks):
            return query if relation and relation.kind == "number" else replace(query, form="count")
        named = any(c.relation == center and not c.negated for c in query.constraints)
        if question.words[0] in self.vocabulary.questions.yes_no and named and len(query.constraints) > 1:
            return replace(query, form="whether") if query.asked == center else query
        return query


def _notes(question: Question, query: GraphQuery) -> list[str]:
    used, notes = {value.entity or value.name for c in query.constraints for value in c.values}, []
    for term in (term for term in question.terms if not term.period):
        best = term.links[0][0]
        rivals = [
            f"{link.value} ({link.entity})" if link.value == best.value else link.value
            for link, score in term.links[1 : 1 + MAX_ALTERNATIVES]
            if score >= NOTEWORTHY and link.form <= best.form and (link.entity or link.value) not in used
        ]
        if rivals or best.similarity < 1:
            chosen = f"{best.value} ({best.entity})" if rivals and best.entity else best.value
            others = f", not {' or '.join(rivals)}" if rivals else ""
            notes.append(f'"{question.text(term)}" is taken as {chosen}{others}')
    for constraint in (constraint for constraint in query.constraints if constraint.is_numeric):
        notes.append(f"Whatever has no {constraint.relation} in the catalog is left out")
    return list(dict.fromkeys(notes))
