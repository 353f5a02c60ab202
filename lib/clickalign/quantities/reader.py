"""The quantities of a text, from its words alone: amounts, ranges, dimensions and their bounds."""

import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from clickalign.quantities.amounts import Amount, AmountReader, Words, any_of, squashed

BOUNDS = ("below", "at_most", "above", "at_least")
LONGEST_WORDING = 32
# What a wording's place for the number asks of it: nothing, any unit, or a currency.
_PLACE = re.compile(r"\{(unit|money|)\}")
_DASH = re.compile(r"\s?[-–]\s?")
# Digits that touch these are part of a model number: "t-45", "5w-30", "wf813".
_CODE_BEFORE = re.compile(r"(?:[\w#/]|[^\W\d_]-|\d[-.:])\Z")
_CODE_AFTER = re.compile(r"\w|[-/.:]\d")
_NUMBER_NEXT = re.compile(r"[\s-]?\d")


class Reading(NamedTuple):
    start: int
    end: int
    kind: str
    """One of `BOUNDS`, "between", "exact", or "sides" for dimensions such as 2x4."""
    amounts: tuple[Amount, ...]
    scale: str | None = None
    """What a comparative such as "cheaper than" compares."""

    @property
    def unit(self) -> str | None:
        return next((amount.unit for amount in reversed(self.amounts) if amount.unit), None)


class Wording(NamedTuple):
    kind: str
    needs: str
    scale: str | None


class QuantityReader:
    def __init__(self, words: Words, preferred: Iterable[str] = ()) -> None:
        self.amounts, self.currencies = AmountReader(words, preferred), set(words["currencies"])
        listed = [(text, kind, None) for kind in BOUNDS for text in words[kind]]
        for name, scale in words["scales"].items():
            listed += [(text, kind, name) for kind in ("below", "above") for text in scale[kind]]
        leading: dict[str, Wording] = {}
        trailing: dict[str, Wording] = {}
        for text, kind, name in listed:
            before, needs, after = _PLACE.split(text.lower())
            (leading if before else trailing)[(before or after).strip()] = Wording(kind, needs, name)
        self.leading, self.trailing = ({squashed(k): v for k, v in d.items()} for d in (leading, trailing))
        self.ranges = [_range_wording(text) for text in words["between"]]
        self._leading = re.compile(rf"(?:(?<!\w)|(?=[<>≤≥]))({any_of(leading)})\s*\Z")
        self._trailing = re.compile(rf"\s*({any_of(trailing)})(?!\w)(?!\s?\W?\d)")
        self._by = re.compile(rf"\s*(?:{any_of(words['by'])})\s*")
        self._counted = re.compile(rf"[\s-]?(?:{any_of(words['counted'])})(?!\w)")

    def read(self, text: str, used: Container[str] = ()) -> Iterator[Reading]:
        """`used` are the units whose doubtful spellings count after any number, as in "30 in vanity"."""
        lowered = text.lower()
        if len(lowered) != len(text):
            lowered = "".join(letter.lower()[0] for letter in text)
        amounts, at, taken = list(self.amounts.amounts(lowered)), 0, 0
        while at < len(amounts):
            reading = self._sides(lowered, amounts, at) or self._range(lowered, amounts[at : at + 2], taken)
            reading = reading or self._single(lowered, amounts[at], taken, used)
            at += len(reading.amounts) if reading else 1
            if reading and not _in_code(lowered, reading):
                taken = reading.end
                yield reading

    def _sides(self, text: str, amounts: list[Amount], first: int) -> Reading | None:
        last = first
        while last + 1 < len(amounts) and self._by.fullmatch(
            text, amounts[last].end, amounts[last + 1].start
        ):
            last += 1
        sides = tuple(amounts[first : last + 1])
        if last == first or any(side.unit in self.currencies for side in sides):
            return None
        return Reading(sides[0].start, sides[-1].end, "sides", sides)

    def _range(self, text: str, pair: list[Amount], taken: int) -> Reading | None:
        if len(pair) < 2:
            return None
        low, high = pair
        if low.unit and high.unit and low.unit != high.unit:
            return None
        middle, unit = text[low.end : high.start], low.unit or high.unit
        # With no word to open it, "2 in to 3 in" is an adapter, "1/4-20" a thread and "500-1250" a part.
        plain = low.number < high.number and (unit in self.currencies or not (low.unit or low.fraction))
        for opening, joint, needs in self.ranges:
            opened = middle.strip() == joint and opening.search(text, _reach(low, taken), low.start)
            if opened and (opened[0] or plain) and self._meets(needs, unit):
                return Reading(opened.start(), high.end, "between", (low, high))
        if unit and plain and _DASH.fullmatch(middle):
            return Reading(low.start, high.end, "between", (low, high))
        return None

    def _single(self, text: str, amount: Amount, taken: int, used: Container[str]) -> Reading | None:
        # "2 in 1"
        if amount.doubtful and amount.whole and text[amount.end - 1].isalpha():
            apart = not text[amount.start : amount.end].isalnum()
            if apart and _NUMBER_NEXT.match(text, amount.end):
                return None
        if not amount.unit and self._counted.match(text, amount.end):
            return None
        if found := self._leading.search(text, _reach(amount, taken), amount.start):
            wording = self.leading[squashed(found[1])]
            if self._meets(wording.needs, amount.unit):
                return Reading(found.start(), amount.end, wording.kind, (amount,), wording.scale)
        if found := self._trailing.match(text, amount.end):
            wording = self.trailing[squashed(found[1])]
            if self._meets(wording.needs, amount.unit):
                return Reading(amount.start, found.end(), wording.kind, (amount,), wording.scale)
        if amount.doubtful:
            joined = " " not in text[amount.start : amount.end]
            measured = amount.unit in used or joined or not amount.whole
        else:
            measured = bool(amount.unit) or amount.fraction or text[amount.start] == "."
        return Reading(amount.start, amount.end, "exact", (amount,)) if measured else None

    def _meets(self, needs: str, unit: str | None) -> bool:
        return unit in self.currencies if needs == "money" else bool(unit) or not needs


def _range_wording(text: str) -> tuple[re.Pattern[str], str, str]:
    """What opens a range, what joins its ends, and what it asks of them."""
    opening, needs, joint, *_ = _PLACE.split(text.lower())
    pattern = rf"(?<!\w){any_of([opening])}\s*\Z" if opening else r"\Z"
    return re.compile(pattern), joint.strip(), needs


def _reach(amount: Amount, taken: int) -> int:
    return max(taken, amount.start - LONGEST_WORDING)


def _in_code(text: str, reading: Reading) -> bool:
    start, end = reading.start, reading.end
    touched = text[start] not in "<>≤≥$€£" and _CODE_BEFORE.search(text, max(0, start - 2), start)
    return bool(touched or (text[end - 1].isalnum() and _CODE_AFTER.match(text, end)))
