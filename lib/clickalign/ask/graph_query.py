"""A question as constraints on the central type and one thing asked, in no backend's terms."""

from dataclasses import dataclass, replace
from typing import Literal

from clickalign.config.domain import Domain
from clickalign.errors import UserError

Path = list[tuple[str, bool]]
Extreme = Literal["least", "most"]


class Refusal(UserError):
    """The question cannot be put to the catalog without changing what it asks."""


@dataclass(frozen=True)
class Value:
    name: str
    entity: str | None = None


@dataclass(frozen=True)
class Years:
    """Both ends count. None leaves an end open."""

    first: int | None
    last: int | None

    def __str__(self) -> str:
        if self.first is None or self.last is None:
            return f"{self.last} or earlier" if self.first is None else f"{self.first} or later"
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"


@dataclass(frozen=True)
class Range:
    """Numbers in the relation's unit. None leaves an end open, and a `strict` range lacks its ends."""

    min: float | None
    max: float | None
    strict: bool = False
    unit: str | None = None

    def tests(self) -> list[tuple[str, float]]:
        """Each comparison that a number must pass: "gt", "ge", "lt" or "le", and with what."""
        ends = [("g", self.min), ("l", self.max)]
        return [(side + ("t" if self.strict else "e"), end) for side, end in ends if end is not None]

    def outside(self) -> tuple[Range, ...]:
        ends = [(None, self.min), (self.max, None)]
        return tuple(
            replace(self, min=a, max=b, strict=not self.strict) for a, b in ends if (a, b) != (None, None)
        )

    def __str__(self) -> str:
        words = {"gt": "over", "ge": "at least", "lt": "under", "le": "at most"}
        said = " and ".join(f"{words[test]} {end:,}" for test, end in self.tests())
        return (f"{self.min:,}" if self.min == self.max else said) + (f" {self.unit}" if self.unit else "")


@dataclass(frozen=True)
class Constraint:
    """The relation has one of the values, a date in one of the periods, or a number in one of the ranges."""

    relation: str
    values: tuple[Value, ...] = ()
    periods: tuple[Years, ...] = ()
    negated: bool = False
    shares_mediator: bool = False
    """It holds on the same mediator node as the others so marked, and as the asked relation if that has one."""
    ranges: tuple[Range, ...] = ()
    extreme: Extreme | None = None
    """Of the central entities that meet the other constraints, none has a lower number, or a higher."""
    decimal_mark: str | None = "."
    """That of the catalog's numbers. None where they take more to read, as "PT2H5M" does."""

    @property
    def is_numeric(self) -> bool:
        return bool(self.ranges or self.extreme)

    def __str__(self) -> str:
        if self.extreme:
            return f"{self.relation} is the {'lowest' if self.extreme == 'least' else 'highest'}"
        choices = [*dict.fromkeys(value.name for value in self.values), *map(str, self.periods + self.ranges)]
        shown = choices[:4] + [f"{len(choices) - 4} more"] * (len(choices) > 4)
        return f"{self.relation} {'is not' if self.negated else 'is'} {' or '.join(shown)}"


@dataclass(frozen=True)
class GraphQuery:
    """The values of `asked` over the central entities that meet every constraint."""

    asked: str
    constraints: tuple[Constraint, ...]
    form: Literal["list", "count", "whether"] = "list"
    """What is wanted: the values, their number, or only whether there is one."""

    @property
    def conditions(self) -> str:
        return "; ".join(map(str, self.constraints))

    def __str__(self) -> str:
        opening = {"list": "", "count": "count of ", "whether": "any "}[self.form]
        return f"{opening}{self.asked} where {self.conditions}"


def members(domain: Domain, label: str) -> list[str]:
    """The relations that a label stands for: itself, or a group's."""
    return [name for name, relation in domain.relations.items() if label in (name, relation.group)]


def paths_of(domain: Domain, label: str) -> list[Path]:
    """The ways from a central entity to the label's values. The center's own way is empty."""
    paths = [domain.steps(path) for name in members(domain, label) for path in domain.relations[name].path]
    return paths or [[]]


def mediator_of(domain: Domain, label: str) -> tuple[str, bool] | None:
    """The step to the mediator, if all of the label's paths pass through the same one."""
    firsts = {path[0] if len(path) > 1 else None for path in paths_of(domain, label)}
    return firsts.pop() if len(firsts) == 1 else None
