"""How a catalog writes its quantities: "18-Volt", "3/4 in.", "2 in. x 4 in."."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from clickalign.quantities.amounts import Amount
from clickalign.quantities.numbers import DIGIT, tidy
from clickalign.quantities.reader import QuantityReader, Reading

MAX_STORED, MAX_OFFERED = 50_000, 3
MIN_SHARE = 0.1
# A unit is the catalog's own once this share of its names has it. "in" and "v" then count as units in queries.
MIN_USE = 0.001

Factors = Mapping[str, Sequence[Any]]


class Spellings:
    """`written` has, for numbers such as "2x4", their units, spelling and count, the commonest first.

    `templates` has the commonest spelling of each unit that the catalog uses, as in "{}-Volt".
    """

    def __init__(self, written: dict[str, list[list[Any]]], templates: dict[str, str]) -> None:
        self.written, self.templates = written, templates

    def of(self, amounts: Sequence[Amount], factors: Factors) -> list[tuple[str, float]]:
        """The spellings of the same measure, each with its share, the commonest first."""
        counts: Counter[str] = Counter()
        for numbers, units in self._equals(amounts, factors):
            for listed, spelling, count in self.written.get(_key(numbers), ()):
                if all(unit in (None, other) for unit, other in zip(units, listed, strict=True)):
                    counts[spelling] += count
        if not counts and len(amounts) == 1 and (template := self.templates.get(amounts[0].unit or "")):
            return [(template.replace("{}", str(tidy(amounts[0].number))), 1.0)]
        total = counts.total()
        return [(text, n / total) for text, n in counts.most_common(MAX_OFFERED) if n >= MIN_SHARE * total]

    def _equals(
        self, amounts: Sequence[Amount], factors: Factors
    ) -> Iterator[tuple[list[float], list[str | None]]]:
        """The amounts as typed, then in each other unit of their dimension that the catalog uses."""
        yield [amount.number for amount in amounts], [amount.unit for amount in amounts]
        typed = {amount.unit for amount in amounts if amount.unit}
        if len(typed) == 1 and (unit := typed.pop()) in factors:
            dimension, size = factors[unit]
            for other in self.templates:
                if other != unit and other in factors and factors[other][0] == dimension:
                    yield [a.number * size / factors[other][1] for a in amounts], [other] * len(amounts)


def learn_spellings(names: Sequence[str], reader: QuantityReader) -> Spellings:
    """From a catalog's distinct names and values."""
    counts: Counter[tuple[str, tuple[str | None, ...], str]] = Counter()
    shapes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    every_unit = set(reader.amounts.units.values())
    for name in filter(DIGIT.search, names):
        for run in _runs(reader.read(name, every_unit)):
            spelling, units = name[run[0].start : run[-1].end], tuple(amount.unit for amount in run)
            counts[_key([amount.number for amount in run]), units, spelling] += 1
            if len(run) == 1 and run[0].whole and run[0].unit and spelling[0].isdigit():
                shapes[run[0].unit]["{}" + spelling.lstrip("0123456789")] += 1
    written: dict[str, list[list[Any]]] = {}
    for (key, units, spelling), count in counts.most_common(MAX_STORED):
        written.setdefault(key, []).append([list(units), spelling, count])
    used = {unit: shape for unit, shape in shapes.items() if shape.total() >= MIN_USE * len(names)}
    return Spellings(written, {unit: shape.most_common(1)[0][0] for unit, shape in sorted(used.items())})


def _runs(readings: Iterable[Reading]) -> Iterator[tuple[Amount, ...]]:
    """Each amount with a unit, and each run of sides: people ask for a 2x4 where the title has three sides."""
    for reading in readings:
        amounts = reading.amounts
        yield from ((amount,) for amount in amounts if amount.unit)
        if reading.kind == "sides":
            for size in (2, 3):
                yield from (amounts[first : first + size] for first in range(len(amounts) - size + 1))


def _key(numbers: Iterable[float]) -> str:
    return "x".join(f"{number:.6g}" for number in numbers)
