"""Which of a domain's number relations a quantity is about, and its numbers in that relation's unit."""

import re
from collections.abc import Mapping
from typing import Any

from clickalign.quantities.amounts import Words
from clickalign.quantities.numbers import tidy
from clickalign.quantities.spellings import Factors
from clickalign.text.tokens import words_of

PRICE, MONEY = "price", "money"
_PLACEHOLDER = re.compile(r"\{\w*\}")


class Scales:
    """A scale is something that a language can compare, such as price or weight, with its words."""

    def __init__(
        self, domain: Mapping[str, Any], words: Words, units: Mapping[str, str | None], factors: Factors
    ) -> None:
        """`units` has every number relation, with its unit if that is known."""
        self.units, self.factors, self.currencies = units, factors, words["currencies"]
        self.own_units = {name: scale["unit"] for name, scale in words["scales"].items()}
        labels = {name: words_of(name.replace("_", " ")) for name in units}
        nouns = {
            name: [words_of(p) for p in domain["relations"][name]["phrases"] if not _PLACEHOLDER.search(p)]
            for name in units
        }
        self.relations: dict[str, list[str]] = {}
        """The relations that each scale may mean."""
        self.named: dict[str, list[str]] = {}
        """The relations that a word or two may name, as "wide" names a width."""
        for name in units:
            for noun in (labels[name], *nouns[name], *([word] for word in labels[name])):
                if name not in (named := self.named.setdefault(" ".join(noun), [])):
                    named.append(name)
        for scale, wording in words["scales"].items():
            names = [" ".join(words_of(name)) for name in wording["names"]]
            exact = [relation for name in names for relation in units if " ".join(labels[relation]) == name]
            self.relations[scale] = exact or next((self.named[n] for n in names if n in self.named), [])
            for word in (*names, *wording["words"]):
                self.named.setdefault(" ".join(words_of(word)), self.relations[scale])
        prices = [" ".join(words_of(name)) for name in words["scales"].get(PRICE, {}).get("names", [])]
        self.prices = [r for r in self.relations.get(PRICE, []) if not set(labels[r]).isdisjoint(prices)]

    def dimension(self, unit: str | None) -> str | None:
        """Each currency is a dimension of its own, since no rate of exchange holds for long."""
        return self.factors[unit][0] if unit and unit in self.factors else unit

    def takes(self, relation: str, unit: str | None) -> bool:
        """Whether a number in this unit can be compared with the relation's values."""
        if unit is None or self.units[relation]:
            return unit is None or self.dimension(unit) == self.dimension(self.units[relation])
        scales = [scale for scale, relations in self.relations.items() if relation in relations]
        own = {self.own_units[scale] for scale in scales}
        return (MONEY if unit in self.currencies else unit) in own

    def converted(self, number: float, unit: str | None, relation: str) -> float:
        target = self.units[relation]
        if unit is None or target is None or unit == target:
            return tidy(number)
        return tidy(number * self.factors[unit][1] / self.factors[target][1])
