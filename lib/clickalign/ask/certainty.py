"""A catalog is incomplete and spells names in its own way, so a missing fact is not yet a "no"."""

from collections.abc import Set as AbstractSet
from dataclasses import replace
from typing import NamedTuple

from clickalign.ask.graph_query import Constraint, GraphQuery, Refusal, Value, mediator_of, members
from clickalign.ask.names import compatible, same_name
from clickalign.ask.store import Graph
from clickalign.text.tokens import words_of


class Doubt(NamedTuple):
    reason: str
    lenient: Constraint | None
    """The constraint as it may have been meant. None where the catalog cannot judge it at all."""


class Verifier:
    def __init__(self, graph: Graph, articles: AbstractSet[str]) -> None:
        self.graph, self.articles, self.domain = graph, articles, graph.domain
        self.center = self.domain.center.name

    def with_same_names(self, constraint: Constraint) -> Constraint:
        """Adds a mediator's other literals for the same name: "Joker" and "Arthur Fleck / Joker" for "The Joker"."""
        if not mediator_of(self.domain, constraint.relation) or any(v.entity for v in constraint.values):
            return constraint
        found = [
            Value(literal)
            for value in constraint.values
            for literal in self.graph.literals(constraint.relation, max(value.name.split(), key=len))
            if same_name(value.name, literal, self.articles)
        ]
        return replace(constraint, values=tuple(dict.fromkeys([*constraint.values, *found])))

    def value_called(self, name: str, relation: str, title: Value) -> Value:
        """A title stands for a value only if its own entity has that value: Forrest Gump, but not Rocky."""
        held = self._values(relation, Constraint(self.center, (title,)))
        for value in held:
            if part := same_name(name, value.name, self.articles):
                return Value(part, value.entity)
        near = [value.name for value in held if compatible(name, value.name, self.articles)]
        example = f", such as its {' or '.join(near[:3])}" if near else ""
        raise Refusal(
            f'"{name}" may be the {self.center} {title.name} or a {relation}{example}. '
            f'Give the {relation}\'s full name, or say "{self.center} {name}".'
        )

    def settle(self, query: GraphQuery, meant: tuple[Value, ...], guessed: AbstractSet[str]) -> None:
        """Refuses a yes-or-no question whose answer would be a guess.

        `meant` are the central entities that the name means by itself. The query may allow their namesakes too.
        `guessed` are the relations that the tagger chose with no word of the question to go by.
        """
        named = next(c for c in query.constraints if c.relation == self.center and not c.negated)
        others = [c for c in query.constraints if c is not named]
        fitting = self._fitting(named, others)
        if fitting and any(map(self._identifies, others)) and not set(meant) & set(fitting):
            meant = fitting
        if fitting and not set(meant) <= set(fitting):
            rest = [value for value in meant if value not in fitting]
            raise Refusal(
                f"That depends on the {self.center}: it holds for {_listed(fitting)}, "
                f"and the catalog does not say so of {_listed(rest)}. Add a year or a fuller name."
            )
        for entity in meant:
            one = replace(named, values=(entity,))
            found = ((c, self._doubt(c, one, others) or self._other_role(c, one, guessed)) for c in others)
            doubts = {c: doubt for c, doubt in found if doubt}
            if fitting:
                reasons = [doubt.reason for c, doubt in doubts.items() if c.negated]
            else:
                lenient = [doubts[c].lenient if c in doubts and not c.negated else c for c in others]
                possible = doubts and self._fitting(one, list(filter(None, lenient)))
                reasons = [doubt.reason for doubt in doubts.values()] if possible else []
            if reasons:
                raise Refusal(f"The catalog cannot tell: {'; '.join(reasons)}.")

    def _identifies(self, constraint: Constraint) -> bool:
        """A person or a year tells namesakes apart. A genre does not: "is X a comedy" asks about the known X."""
        relation = constraint.relation
        grouped = any(self.domain.relations[name].group for name in members(self.domain, relation))
        return not constraint.negated and bool(
            grouped or mediator_of(self.domain, relation) or constraint.periods
        )

    def _fitting(self, named: Constraint, others: list[Constraint]) -> tuple[Value, ...]:
        return self._values(self.center, named, *others)

    def _values(self, relation: str, *constraints: Constraint) -> tuple[Value, ...]:
        answers = self.graph.answers(GraphQuery(relation, constraints))
        return tuple(Value(answer["value"], answer["entity"]) for answer in answers)

    def _other_role(self, constraint: Constraint, one: Constraint, guessed: AbstractSet[str]) -> Doubt | None:
        """In "is Avatar a James Cameron film", any role of his may be meant."""
        if constraint.relation == self.center or constraint.relation not in guessed:
            return None
        for name, relation in self.domain.relations.items():
            for value in (
                self._values(name, one) if relation.kind == "name" and name != constraint.relation else ()
            ):
                if any(same_name(wanted.name, value.name, self.articles) for wanted in constraint.values):
                    return Doubt(
                        f"{value.name} is the {name} of {one.values[0].name}, which may be meant", None
                    )
        return None

    def _doubt(self, constraint: Constraint, one: Constraint, others: list[Constraint]) -> Doubt | None:
        relation, title = constraint.relation, one.values[0].name
        if relation == self.center:
            return None
        held = self._values(relation, one)
        if constraint.ranges:
            held = tuple(value for value in held if value.name in self.graph.numbers(relation))
        if not held:
            return Doubt(f"it has no {relation} for {title}", None)
        partners = [
            c for c in others if c.shares_mediator and constraint.shares_mediator and c is not constraint
        ]
        if partners and self._fitting(one, partners) and not self._values(relation, one, *partners):
            return Doubt(f"it has no {relation} for {title} where {'; '.join(map(str, partners))}", None)
        near = [
            value
            for value in held
            if value not in constraint.values
            and any(compatible(wanted.name, value.name, self.articles) for wanted in constraint.values)
        ]
        if not near:
            return None
        names = " or ".join(value.name for value in sorted(near, key=lambda v: len(words_of(v.name)))[:3])
        reason = f'"{constraint.values[0].name}" may be the {relation} {names} of {title}'
        return Doubt(reason, replace(constraint, values=(*constraint.values, *near)))


def _listed(values: tuple[Value, ...] | list[Value]) -> str:
    return ", ".join(
        [f"{value.name} ({value.entity})" for value in values[:3]] + ["others"] * (len(values) > 3)
    )
