"""The unit of a column of numbers, from its cells, its header or the column beside it."""

import re

import polars as pl

from clickalign.setup.columns import MOST, Column

_CURRENCIES = "USD EUR GBP JPY CHF CAD AUD NZD SEK NOK DKK PLN CZK HUF INR CNY BRL MXN KRW TRY ZAR SGD HKD"
_SPELLINGS = {
    "USD": "$ us$ dollars",
    "EUR": "€ euro euros",
    "GBP": "£",
    "JPY": "¥ yen",
    "INR": "₹",
    "KRW": "₩",
    "BRL": "r$",
    "kg": "kilograms",
    "g": "grams",
    "mg": "",
    "lb": "lbs pounds",
    "oz": "ounces",
    "mm": "",
    "cm": "",
    "m": "meters metres",
    "km": "",
    "in": "inch inches",
    "ft": "feet",
    "mi": "miles",
    "ml": "",
    "l": "liters litres",
    "ms": "",
    "s": "sec secs seconds",
    "min": "mins minutes",
    "h": "hr hrs hours",
    "W": "watts",
    "V": "volts",
    "kcal": "calories",
    "GB": "",
    "%": "percent",
}
_UNITS = {code.lower(): code for code in _CURRENCIES.split()} | {
    spelling: unit for unit, more in _SPELLINGS.items() for spelling in (unit.lower(), *more.split())
}
_MONEY = re.compile(r"\b(price|cost|preis|fee|budget|revenue)\b")


def unit_of(column: Column, columns: list[Column]) -> str | None:
    """None where the catalog does not say, or mixes units."""
    marks = column.values.str.replace_all(r"[\d.,'\s-]+", "")
    return _usual(marks.filter(marks != "")) or _in_header(column) or _beside(column, columns)


def _usual(marks: pl.Series) -> str | None:
    units = marks.str.to_lowercase().replace_strict(_UNITS, default=None, return_dtype=pl.String)
    known = units.drop_nulls()
    return known[0] if known.n_unique() == 1 and len(known) >= MOST * len(units) else None


def _in_header(column: Column) -> str | None:
    """As in "Weight (kg)" or "price_usd". The "min" of "price_min" is no minute."""
    bracketed = re.search(r"[(\[](?:in )?(.+?)[)\]]\s*$", column.steps[-1])
    unit = _UNITS.get(bracketed[1].lower() if bracketed else column.words.rpartition(" ")[2])
    if _MONEY.search(column.words):
        return unit if unit in _CURRENCIES.split() else None
    timed = re.search(r"time|duration|length", column.words)
    return None if unit == "min" and not (bracketed or timed or column.words.endswith("minutes")) else unit


def _beside(column: Column, columns: list[Column]) -> str | None:
    """A column such as "currency" or "weight_unit"."""
    header = r"(\w+ )*currency( code)?" if _MONEY.search(column.words) else re.escape(column.words) + " unit"
    return next((_usual(other.values) for other in columns if re.fullmatch(header, other.words)), None)
