"""Numbers as people type them: 1,299.99, 1.299,99, .65, 3/4, 1-1/2 and 1½."""

import re
import unicodedata

_VULGAR = "¼½¾⅓⅔⅛⅜⅝⅞"
DIGIT = re.compile(rf"[\d{_VULGAR}]")
SIGNIFICANT_DIGITS = 9
# The parts that things are measured in. "24/7" and "9/11" are no fractions.
DENOMINATORS = frozenset({2, 3, 4, 8, 16, 32, 64})


def number_pattern(thousands: str) -> str:
    """A comma or a point is a decimal mark, unless it is the language's mark of thousands before three digits."""
    mark = re.escape(thousands)
    return (
        rf"(?:(?P<whole>\d{{1,3}})[ -])?(?P<over>\d{{1,2}})[/⁄](?P<under>\d{{1,3}})"
        rf"|(?:(?P<count>\d{{1,3}})[ -]?)?(?P<vulgar>[{_VULGAR}])"
        rf"|(?P<grouped>[1-9]\d{{0,2}}(?:{mark}\d{{3}}){{1,5}}(?!\d)(?:[.,]\d{{1,9}})?)"
        r"|\d{1,15}(?:[.,]\d{1,9})?|\.\d{1,9}"
    )


def value_of(found: re.Match[str], thousands: str) -> float | None:
    """The value of a match of `number_pattern`, if it has one: "12/2" is a kind of cable."""
    if found["over"]:
        over, under = int(found["over"]), int(found["under"])
        return int(found["whole"] or 0) + over / under if over < under else None
    if found["vulgar"]:
        return int(found["count"] or 0) + unicodedata.numeric(found["vulgar"])
    digits = found[0].replace(thousands, "") if found["grouped"] else found[0]
    return float(digits.replace(",", "."))


def is_fraction(found: re.Match[str]) -> bool:
    """Whether the match is a fraction that needs no unit to be a measure."""
    return int(found["under"]) in DENOMINATORS if found["under"] else bool(found["vulgar"])


def tidy(number: float) -> float:
    """Without the noise of a conversion, and whole where it can be.

    >>> tidy(3 * 0.3048 / 0.0254), tidy(0.1 + 0.2)
    (36, 0.3)
    """
    rounded = float(f"{number:.{SIGNIFICANT_DIGITS}g}") if number % 1 else float(number)
    return int(rounded) if rounded.is_integer() else rounded
