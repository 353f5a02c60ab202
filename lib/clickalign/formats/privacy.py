"""What makes a query private: an e-mail address, or a number as long as a phone's or a card's."""

import re
import unicodedata

import polars as pl

from clickalign.formats.tables import per_distinct

HOLDS_EMAIL = "private: e-mail address"
HOLDS_NUMBER = "private: phone or card number"
EMAIL = r"(?i)[\w.+-](?:@|＠|%40| @ | ?[\[(]at[\])] ?)[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|\w@(?:gmail|yahoo|hotmail|outlook)"
MANY_DIGITS = r"\d(?:[\s().\/+\p{Pd}]{0,3}\d){6}"
"""A quick test that every private number passes, in the syntax that polars and Java share."""

_NUMBER = re.compile(r"\+?\d+(?:[\s()./+\u2010-\u2015-]{1,3}\d+(?![^\W\dx]))*")
_LOCAL_PHONE = re.compile(r"[2-9]\d\d-\d\d(?!00)\d\d|\+.*")
_YEAR = r"(?:19|20)\d\d"
_DATE = rf"{_YEAR}(?:[./-]\d\d?){{2}}|(?:\d\d?[./-]){{2}}{_YEAR}"
_HARMLESS = re.compile(rf"(?:(?:{_DATE}|{_YEAR})(?:\D+|$))+\d?|[1-9]\d{{0,3}}(?:\D?000){{2,3}}")
_COUNTING = re.compile(r"(?:\d\d?\D+)+\d\d?")


def long_numbers(text: str) -> list[str]:
    """The digits of each number that could be a phone's or a card's.

    >>> long_numbers("call (415) 555-0134"), long_numbers("best of 2010 2011 2012")
    (['4155550134'], [])
    """
    numbers = []
    for written in _NUMBER.findall(unicodedata.normalize("NFKC", text)):
        digits = re.sub(r"\D", "", written)
        long = len(digits) >= 9 or (len(digits) >= 7 and _LOCAL_PHONE.fullmatch(written))
        if long and not _is_harmless(written):
            numbers.append(digits)
    return list(dict.fromkeys(numbers))


def _is_harmless(written: str) -> bool:
    """Years, dates, round amounts, and rising runs such as the sizes "38 39 40 41 42"."""
    groups = [int(group) for group in re.findall(r"\d+", written)] if _COUNTING.fullmatch(written) else []
    rising = bool(groups) and written[0] != "0" and groups == sorted(set(groups))
    return rising or bool(_HARMLESS.fullmatch(written))


def private_numbers(texts: pl.Series) -> pl.Series:
    """Each text's long numbers, joined by spaces, or null. Equal to a catalog's code, they are not private."""
    suspects = texts.to_frame("text").select(pl.when(pl.col("text").str.contains(MANY_DIGITS)).then("text"))
    return per_distinct(suspects.to_series(), lambda text: " ".join(long_numbers(text)) or None)


def catalog_codes(values: pl.Series) -> pl.Series:
    """The long numbers among a catalog's ids and values."""
    return private_numbers(values).drop_nulls().str.split(" ").explode().drop_nulls().unique().alias("number")
