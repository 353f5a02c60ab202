"""The quantities of a query, each with its relation: the model's part for numbers."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from clickalign.quantities.amounts import Words
from clickalign.quantities.defaults import default_words
from clickalign.quantities.facts import QuantityFacts
from clickalign.quantities.numbers import DIGIT, tidy
from clickalign.quantities.reader import QuantityReader, Reading
from clickalign.quantities.scales import Scales
from clickalign.quantities.spellings import Spellings
from clickalign.text.speech import Speech
from clickalign.text.tokens import offsets_of, words_of

YEARS = range(1880, 2100)
# The characters before and after a quantity in which a word may name its relation.
REACH = 40


class Quantity(NamedTuple):
    """`min` and `max` are in `unit`, which is the relation's where there is one. Dimensions have neither."""

    start: int
    end: int
    relation: str | None
    min: float | None
    max: float | None
    unit: str | None
    reading: Reading

    @property
    def bounded(self) -> bool:
        """Whether it demands a limit, as "under $50" does and "$50" does not."""
        return self.reading.kind not in ("exact", "sides")

    def to_dict(self) -> dict[str, Any]:
        return dict(zip(self._fields[:-1], self, strict=False))


class QuantityFinder:
    def __init__(self, domain: Mapping[str, Any], speech: Speech, facts: QuantityFacts) -> None:
        self.domain, self.speech, self.facts = domain, speech, facts
        self.kinds = {name: relation["kind"] for name, relation in domain.get("relations", {}).items()}

    @cached_property
    def words(self) -> Words:
        return self.facts.words or default_words(self.speech.stop_words)

    @cached_property
    def reader(self) -> QuantityReader:
        return QuantityReader(self.words, self.facts.units.values())

    @cached_property
    def scales(self) -> Scales:
        units = {name: self.facts.units.get(name) for name, kind in self.kinds.items() if kind == "number"}
        return Scales(self.domain, self.words, units, self.facts.factors)

    @cached_property
    def used(self) -> set[str]:
        return {*self.facts.templates, *self.facts.units.values()}

    def find(self, query: str, slots: Sequence[Mapping[str, Any]] = ()) -> list[Quantity]:
        """`slots` are those of the query's parse. A title such as "127 Hours" is no quantity."""
        if not DIGIT.search(query):
            return []
        readings = self.reader.read(query, self.used)
        return [
            self._placed(query, r) for r in readings if not self._is_years(r) and not self._named(r, slots)
        ]

    def spellings(self, quantity: Quantity) -> list[tuple[str, float]]:
        """How the catalog's names write the quantity, each way with its share. A bound has no spelling."""
        if quantity.bounded:
            return []
        spellings = Spellings(self.facts.written, self.facts.templates)
        return spellings.of(quantity.reading.amounts, self.facts.factors)

    def _is_years(self, reading: Reading) -> bool:
        """Where the domain has a date, "up to 1999" and "2012 in french" give one. "Under 1999" does not."""
        if "date" not in self.kinds.values() or reading.kind in ("below", "above", "sides"):
            return False
        return all(a.whole and a.number in YEARS and (a.doubtful or not a.unit) for a in reading.amounts)

    def _named(self, reading: Reading, slots: Sequence[Mapping[str, Any]]) -> bool:
        """Whether a name holds the quantity, or its number where the unit is in doubt: "xbox 360 in black"."""
        amount, articles = reading.amounts[0], self.speech.articles
        end = amount.start + 1 if amount.doubtful and reading.kind == "exact" else reading.end
        for slot in slots:
            if slot["start"] <= reading.start and end <= slot["end"] and slot["value"]:
                typed, value = (set(words_of(slot[key])) - articles for key in ("text", "value"))
                if typed == value and self._holds_names(slot["slot"]):
                    return True
        return False

    def _holds_names(self, label: str) -> bool:
        measures = self.facts.measures
        return label not in self.kinds if measures is None else label not in measures

    def given(self, reading: Reading, relation: str | None) -> Quantity:
        """The reading as a quantity of this relation, which must take its unit."""
        numbers, unit = sorted(tidy(amount.number) for amount in reading.amounts), reading.unit
        if relation is not None:
            numbers = [self.scales.converted(number, unit, relation) for number in numbers]
            unit = self.scales.units[relation] or unit
        low = None if reading.kind in ("below", "at_most", "sides") else numbers[0]
        high = None if reading.kind in ("above", "at_least", "sides") else numbers[-1]
        return Quantity(reading.start, reading.end, relation, low, high, unit, reading)

    def _placed(self, query: str, reading: Reading) -> Quantity:
        if reading.kind == "sides" or not self.scales.units:
            return self.given(reading, None)
        start, end, named = self._naming(query, reading)
        relation = self._relation(reading, named or self.scales.relations.get(reading.scale or "", []))
        quantity = self.given(reading, relation)
        return quantity._replace(start=start, end=end) if relation else quantity

    def _naming(self, query: str, reading: Reading) -> tuple[int, int, list[str]]:
        """The span with the words next to it that name a relation, as in "price under 50" or "30 inch wide"."""
        first = max(0, reading.start - REACH)
        before, after = query[first : reading.start], query[reading.end : reading.end + REACH]
        leading, trailing, scales = words_of(before), words_of(after), self.scales
        while leading and leading[-1] in self.speech.stop_words:
            leading.pop()
        for size in (2, 1):
            for words, is_before in ((leading[-size:], True), (trailing[:size], False)):
                named = scales.named.get(" ".join(words), []) if len(words) == size else []
                # In "$20 high chair", the word names nothing that the unit measures.
                if any(scales.takes(relation, reading.unit) for relation in named):
                    if is_before:
                        return first + offsets_of(before)[len(leading) - size][0], reading.end, named
                    return reading.start, reading.end + offsets_of(after)[size - 1][1], named
        return reading.start, reading.end, []

    def _relation(self, reading: Reading, named: list[str]) -> str | None:
        """The one that words name, or that alone takes the unit, or else that the clicks point to."""
        scales, unit = self.scales, reading.unit
        if not named and (reading.scale or (unit is None and reading.kind == "exact")):
            return None
        fitting = [relation for relation in named or scales.units if scales.takes(relation, unit)]
        if len(fitting) == 1 and (named or unit):
            return fitting[0]
        if (clicked := self.facts.routes.get(unit or "")) in fitting:
            return clicked
        prices = [relation for relation in scales.prices if relation in fitting]
        if not prices or not (unit in scales.currencies or unit is None):
            return None
        # In "toys for kids under 3", the number is too small to be a price.
        too_small = (
            not unit and not named and reading.amounts[-1].number < self.facts.lowest.get(prices[0], 0)
        )
        return None if too_small else prices[0]
