"""A number relation's values, however the catalog writes them: "19.99", "$1,299", "7260 second", "PT2H1M"."""

import math
import re
from contextlib import suppress

from clickalign.quantities.finder import QuantityFinder

_DURATION = re.compile(r"PT(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")
_DECIMAL_MARK = re.compile(r"\d([.,])(?:\d\d?|\d{4,})(?!\d)")
_INNER_MARK = re.compile(r"(?<=\d)[.,](?=\d)")


def uses_decimal_comma(texts: list[str], finder: QuantityFinder) -> bool:
    """By a relation's values that can be read in one way only, as "1.250" cannot, or else by the language."""
    marks = [found[1] for text in texts for found in _DECIMAL_MARK.finditer(text)]
    surplus = marks.count(",") - marks.count(".")
    return surplus > 0 if surplus else finder.words["thousands"] == "."


def measure_of(text: str, relation: str, finder: QuantityFinder) -> tuple[float, str | None] | None:
    """The one number that a value holds, and its unit."""
    has_comma = relation in finder.facts.decimal_commas
    with suppress(ValueError):
        if not has_comma:
            return (number, None) if math.isfinite(number := float(text)) else None
    if (duration := _DURATION.fullmatch(text)) and any(duration.groups()):
        hours, minutes, seconds = (float(number or 0) for number in duration.groups())
        minutes += 60 * hours
        return (60 * minutes + seconds, "second") if seconds else (minutes, "minute")
    if has_comma != (finder.words["thousands"] == "."):
        text = _INNER_MARK.sub(lambda mark: "." if mark[0] == "," else ",", text)
    amounts = list(finder.reader.amounts.amounts(text.lower()))
    if len(amounts) != 1:
        return None
    return -amounts[0].number if text.startswith(("-", "−")) else amounts[0].number, amounts[0].unit


def number_of(text: str, relation: str, finder: QuantityFinder) -> float | None:
    """The value in the relation's unit. A price in another currency has none."""
    if (measure := measure_of(text, relation, finder)) is None or not finder.scales.takes(
        relation, measure[1]
    ):
        return None
    return finder.scales.converted(*measure, relation)
