"""A search in no engine's terms."""

from typing import Any, Literal, NamedTuple


class Filter(NamedTuple):
    """A result must have one of the `values` of `relation`, or a number from `min` to `max`.

    A `negated` one must have none of them. With no relation, the values are words of the result's text.
    """

    relation: str | None
    values: tuple[str, ...] = ()
    min: float | None = None
    max: float | None = None
    negated: bool = False

    def __str__(self) -> str:
        bounds = [
            f"{sign} {bound:g}" for sign, bound in ((">=", self.min), ("<=", self.max)) if bound is not None
        ]
        demand = " and ".join(bounds) or f"{'is not' if self.negated else 'is'} {' or '.join(self.values)}"
        return f"{self.relation or 'text'} {demand}"


class Boost(NamedTuple):
    """What adds `weight` to a result's score. For `text`, that is times the engine's own score for the match."""

    signal: str
    match: Literal["words", "words in values", "phrase", "value", "entity"]
    text: str
    weight: float = 1.0
    relation: str | None = None


class Search(NamedTuple):
    query: str
    corrected: str
    text: str
    """The corrected query without its bounds and negations. If there is any, a result must match a boost."""
    filters: list[Filter]
    relaxed: list[Filter]
    """Demands that would have left no result."""
    boosts: list[Boost]

    def to_dict(self) -> dict[str, Any]:
        def listed(filters: list[Filter]) -> list[dict[str, Any]]:
            return [each._asdict() | {"values": list(each.values)} for each in filters]

        parts = {"filters": listed(self.filters), "relaxed": listed(self.relaxed)}
        return self._asdict() | parts | {"boosts": [boost._asdict() for boost in self.boosts]}
