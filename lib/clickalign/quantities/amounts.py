"""A number with its currency sign, multiplier and unit, as in "$1.5 million" or "3/4 in."."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from clickalign.quantities.numbers import is_fraction, number_pattern, value_of

Words = Mapping[str, Any]
"""A language's `quantities` block."""
LONGEST_SIGN = 5
# A letter ends no unit, except the "x" of "4inx8in".
_ENDED = r"(?:(?![^\W\d_])|(?=x\s?\d))"


class Amount(NamedTuple):
    start: int
    end: int
    number: float
    unit: str | None
    doubtful: bool
    """The unit's spelling is an ordinary word too, or a single letter."""
    fraction: bool
    whole: bool


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for the longest spelling that fits, with or without its inner spaces."""
    ordered = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    return "|".join(r"[\s-]?".join(map(re.escape, spelling.split())) for spelling in ordered) or "(?!)"


def squashed(text: str) -> str:
    """The key under which a match of `any_of` is looked up."""
    return "".join(text.lower().replace("-", " ").split())


class AmountReader:
    def __init__(self, words: Words, preferred: Iterable[str] = ()) -> None:
        """A spelling of several units, such as "$", goes to a `preferred` one, else to the first."""
        listed = {**words["units"], **words["currencies"]}
        self.units: dict[str, str] = {}
        for unit in [*(unit for unit in listed if unit in set(preferred)), *listed]:
            for spelling in (unit, *listed[unit]):
                self.units.setdefault(squashed(spelling), unit)
        self.doubtful = set(map(squashed, words["doubtful"]))
        self.multipliers = {squashed(word): factor for word, factor in words["multipliers"].items()}
        self.thousands = words["thousands"]
        spellings = {spelling.lower() for unit in listed for spelling in (unit, *listed[unit])}
        money = [s for code, more in words["currencies"].items() for s in (code.lower(), *more)]
        self.signs = {sign for sign in money if not sign.isalpha() or sign.upper() in words["currencies"]}
        self._number = re.compile(number_pattern(self.thousands))
        self._sign = re.compile(rf"(?<![^\W\d])({any_of(self.signs)}) ?\Z")
        self._multiplier = re.compile(rf"\s?({any_of(words['multipliers'])})(?!\w)")
        self._unit = re.compile(rf"\s?-?({any_of(spellings)})(?:(?<!\w)(?<!\.)|{_ENDED})")

    def amounts(self, text: str) -> Iterator[Amount]:
        """Every number of a text in lower case, with what belongs to it."""
        taken = 0
        while found := self._number.search(text, taken):
            (start, end), number = found.span(), value_of(found, self.thousands)
            unit, doubtful = None, False
            # The point of "4 in.5" or "no.5" belongs to the word before it.
            if text[start] == "." and text[start - 1 : start].isalpha() and text[start - 1] != "x":
                start, number = start + 1, float(found[0][1:])
            if sign := self._sign.search(text, max(taken, start - LONGEST_SIGN), start):
                start, unit = sign.start(), self.units[squashed(sign[1])]
            scale = self._multiplier.match(text, end)
            # The "m" of "$5m" multiplies, and that of "5m" is a unit.
            if number and scale and (unit or squashed(scale[1]) not in self.units):
                number, end = number * self.multipliers[squashed(scale[1])], scale.end()
            if spelled := self._unit.match(text, end):
                key = squashed(spelled[1])
                # The second sign of "$20-$40" belongs to the next number.
                leads = key in self.signs and text[spelled.end() : spelled.end() + 1].isdigit()
                if not leads and unit in (None, self.units[key]):
                    unit, doubtful, end = self.units[key], not unit and key in self.doubtful, spelled.end()
            taken = end
            if number is not None:
                yield Amount(start, end, number, unit, doubtful, is_fraction(found), found[0].isdigit())
