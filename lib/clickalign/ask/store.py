"""Running a graph query's SPARQL on an embedded store that holds only the triples it can touch."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import unquote

import polars as pl
from pyoxigraph import Literal, Quad, QuerySolutions, Store

from clickalign.ask.graph_query import Constraint, GraphQuery, Path, paths_of
from clickalign.ask.sparql import LOCAL, iri, to_sparql
from clickalign.config.domain import Domain
from clickalign.model.years import YEAR_IN_TEXT

GRAPH_FILE = "graph.parquet"
MAX_TRIPLES = 20_000_000
LAST_YEAR = 9999


class Graph:
    def __init__(
        self,
        triples: pl.DataFrame,
        domain: Domain,
        number_of: Callable[[str, str], float | None] | None = None,
    ) -> None:
        """`number_of` reads a literal of a number relation, in that relation's unit."""
        self.domain, self.none, self._number_of = domain, triples.clear(), number_of
        self._numbers: dict[str, dict[str, float]] = {}
        self.by_predicate = {
            key[0]: part for key, part in triples.partition_by("predicate", as_dict=True).items()
        }

    def answers(self, query: GraphQuery) -> list[dict[str, Any]]:
        """Each distinct answer, with the names of the central entities that give it. Or one count, yes or no."""
        # Narrowing settles negations and numbers, so SPARQL gets the other constraints alone.
        left = replace(
            query, constraints=tuple(c for c in query.constraints if not (c.negated or c.is_numeric))
        )
        solutions = as_store(self.within_reach(query, left)).query(to_sparql(left, self.domain))
        if not isinstance(solutions, QuerySolutions):
            return [{"value": "yes" if solutions else "no", "entity": None, "of": []}]
        if query.form == "count":
            return [{"value": next(solutions)["count"].value, "entity": None, "of": []}]
        found: dict[str, dict[str, Any]] = {}
        for row in solutions:
            answer, name = row["answer"], row["answerName"]
            entity = None if isinstance(answer, Literal) else _term(answer)
            if entity is None or name is not None:
                value = (answer if name is None else name).value
                entry = found.setdefault(entity or value, {"value": value, "entity": entity, "of": {}})
                entry["of"].setdefault(row["center"], _term(row["centerName"] or row["center"]))
        return [entry | {"of": list(entry["of"].values())} for entry in found.values()]

    def literals(self, relation: str, holding: str = "") -> list[str]:
        """The relation's distinct values that have this text in them, in any case."""
        ends = self._ends(relation)
        return (
            ends.filter(ends.str.contains_any([holding], ascii_case_insensitive=True))
            .unique()
            .sort()
            .to_list()
        )

    def numbers(self, relation: str) -> dict[str, float]:
        """Each of the relation's literals that can be read as a number."""
        if relation not in self._numbers and (read := self._number_of):
            pairs = ((text, read(text, relation)) for text in self.literals(relation))
            self._numbers[relation] = {text: number for text, number in pairs if number is not None}
        return self._numbers.get(relation, {})

    def decimal_mark(self, relation: str) -> str | None:
        """The mark with which each literal's digits alone give its number, if there is one."""
        numbers, literals = self.numbers(relation), self.literals(relation)
        agreeing = (
            mark for mark in ".," if all(_digits(text, mark) == numbers.get(text) for text in literals)
        )
        return next(agreeing, None)

    def within_reach(self, query: GraphQuery, left: GraphQuery) -> pl.DataFrame:
        """Loading a whole graph takes seconds, so the constraints narrow the central entities first."""
        domain, used = self.domain, [self.none]

        def follow(nodes: pl.Series, paths: Iterable[Path]) -> pl.Series:
            ends = [self._follow(nodes, path, used) for path in paths]
            return pl.concat(ends)

        types = [domain.steps(path) for path in domain.types]
        every = pl.Series([domain.expand(name) for name in domain.center.type])
        centers = self._leading_to(every, types)
        for constraint in (c for c in query.constraints if not c.extreme):
            centers = centers.filter(centers.is_in(self._having(constraint).implode()) != constraint.negated)
        for constraint in (c for c in query.constraints if c.extreme):
            centers = self._extreme(centers, constraint, query)
        for constraint in left.constraints:
            follow(centers, paths_of(domain, constraint.relation))
        follow(centers, types + [domain.steps(path) for path in filter(None, [domain.popularity])])
        answers = follow(centers, paths_of(domain, query.asked))
        follow(pl.concat([centers, answers]), [domain.steps(domain.names[0])])
        return pl.concat(used).unique()

    def _having(self, constraint: Constraint) -> pl.Series:
        paths = paths_of(self.domain, constraint.relation)
        values = pl.Series([value.entity or value.name for value in constraint.values], dtype=pl.String)
        for period in constraint.periods:
            dates = self._ends(constraint.relation)
            years = dates.str.extract(YEAR_IN_TEXT, 2).cast(pl.Int32, strict=False)
            values.append(dates.filter(years.is_between(period.first or 0, period.last or LAST_YEAR)))
        for limits in constraint.ranges:
            tests = [(getattr(operator, test), end) for test, end in limits.tests()]
            numbers = self.numbers(constraint.relation).items()
            within = [text for text, number in numbers if all(test(number, end) for test, end in tests)]
            values.append(pl.Series(within, dtype=pl.String))
        return self._leading_to(values, paths)

    def _extreme(self, centers: pl.Series, constraint: Constraint, query: GraphQuery) -> pl.Series:
        if sum(c.shares_mediator for c in query.constraints) > 1:
            others = tuple(c for c in query.constraints if not c.extreme)
            met = self.answers(GraphQuery(self.domain.center.name, others))
            centers = pl.Series([answer["entity"] for answer in met], dtype=pl.String)
        paths, numbers = paths_of(self.domain, constraint.relation), self.numbers(constraint.relation)
        held = {text for path in paths for text in self._follow(centers, path, [])} & numbers.keys()
        best = (min if constraint.extreme == "least" else max)((numbers[text] for text in held), default=None)
        winners = pl.Series([text for text in held if numbers[text] == best], dtype=pl.String)
        return centers.filter(centers.is_in(self._leading_to(winners, paths).implode()))

    def _ends(self, relation: str) -> pl.Series:
        paths = paths_of(self.domain, relation)
        return pl.concat([self.by_predicate.get(path[-1][0], self.none)["object"] for path in paths])

    def _leading_to(self, ends: pl.Series, paths: list[Path]) -> pl.Series:
        back = [[(predicate, not backwards) for predicate, backwards in reversed(path)] for path in paths]
        return pl.concat([self._follow(ends, path, []) for path in back])

    def _follow(self, nodes: pl.Series, path: Path, used: list[pl.DataFrame]) -> pl.Series:
        for predicate, backwards in path:
            start, end = ("object", "subject") if backwards else ("subject", "object")
            used.append(
                self.by_predicate.get(predicate, self.none).filter(pl.col(start).is_in(nodes.implode()))
            )
            nodes = used[-1][end]
        return nodes


def as_store(triples: pl.DataFrame) -> Store:
    node = cache(iri)

    def quads() -> Iterator[Quad]:
        for subject, predicate, end, literal in triples[
            "subject", "predicate", "object", "literal"
        ].iter_rows():
            yield Quad(node(subject), node(predicate), Literal(end) if literal else node(end))

    store = Store()
    store.extend(quads())
    return store


def _digits(text: str, mark: str) -> float | None:
    """What the SPARQL for other stores makes of a literal."""
    with suppress(ValueError):
        return float(re.sub(f"[^0-9{mark}-]", "", text).replace(",", "."))
    return None


def _term(term: Any) -> str:
    """The catalog's own spelling of a term."""
    local = not isinstance(term, Literal) and term.value.startswith(LOCAL)
    return unquote(term.value.removeprefix(LOCAL)) if local else term.value
