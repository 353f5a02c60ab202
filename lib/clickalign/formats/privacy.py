"""What makes a whole query private: an e-mail address, or a phone, card, bank or social security number."""

import re
import unicodedata
from collections.abc import Iterator

import phonenumbers
import polars as pl
from stdnum import ean, iban, luhn

from clickalign.formats.tables import per_distinct

HOLDS_EMAIL = "private: e-mail address"
HOLDS_URL = "private: URL with parameters"
HOLDS_NUMBER = "private: phone or card number"
EMAIL = (
    r"(?i)[\w.+-][@＠][a-z]"
    r"|[\w.+-](?: ?[@＠] ?| ?[\[(]at[\])] ?)[\w-]+(?:\.[\w-]+)*(?: ?[.,] ?| dot )[a-z]{2,}"
    r"|\w at [\w-]+(?:\.| [\[(]?dot[\])]? )[a-z]{2,}"
)
PASTED_URL = r"\w\.[a-z]{2,}/\S*[?#]\S*\w=\w"
EMAIL_IN_URL = r"(?i)[\w.+-](?:@|%40)[a-z][\w-]*(?:\.[\w-]+)*\.[a-z]{2,}"
# These two are in the syntax that polars, Python and Java share.
MANY_DIGITS = r"\d(?:[\s().,_/+‐-―-]{0,3}\d){6}"
"""A quick test that every private number passes."""
CODE = r"\d(?:[\s().,_/+‐-―-]{0,3}\d){6,}"

_RUN = re.compile(r"\+?\(?\d+(?:[\s().,_/+‐-―-]{1,3}\d+)*")
_IBAN = re.compile(r"\b[a-z]{2}\d\d(?: ?[a-z0-9]){11,30}", re.IGNORECASE)
_CUE = re.compile(
    r"\b(?:call(?: me| us)?|tel|(?:tele)?(?:ph|f)one?|fax|whatsapp)(?: number| n[or]| on| at)?\W*$", re.I
)
_PART_CUE = re.compile(r"\b(?:part|model|item|sku|mpn|oem|upc|ean|isbn|art|nr)(?: number| no)?\W*$", re.I)
_SOCIAL_SECURITY = re.compile(r"\d{3}-\d\d-\d{4}")
_LOCAL_PHONE = re.compile(r"[2-9]\d\d-\d{4}|[2-9]\d\d 0\d{3}")
_PRICE_RANGE = re.compile(r"\d\d[059]-[1-9]\d\d[059]")
_NORTH_AMERICAN = re.compile(r"(?:1\D{1,2})?\(?[2-9]\d\d\D{1,3}[2-9]\d\d\D{1,3}\d{4}")
PHONE_DIGITS, CARD_DIGITS, GTIN_DIGITS = range(7, 16), range(13, 20), range(12, 15)
# Where a national number starts with 0, and where only its grouping tells it from a part number.
_WITH_TRUNK_PREFIX = ("GB", "DE", "FR", "NL", "IT", "AU", "IN", "JP", "TR", "ZA")
_BY_GROUPING = ("DK", "NO", "ES", "IN", "CN", "BR", "MX")


def personal_numbers(text: str) -> list[str]:
    """The digits of each number that is a phone's, a card's, a bank account's or a social security number.

    >>> personal_numbers("size 10 (415) 555-0134"), personal_numbers("tyres 225/45 17 94")
    (['4155550134'], [])
    """
    text = unicodedata.normalize("NFKC", text)
    found = [account for match in _IBAN.findall(text) for account in _starts(match) if iban.is_valid(account)]
    for run in _RUN.finditer(text):
        if _CUE.search(text[: run.start()]) and len(_digits(run[0])) in PHONE_DIGITS:
            found.append(run[0])
            continue
        rest = (
            ""
            if _PART_CUE.search(text[: run.start()]) and len(_digits(run[0])) < CARD_DIGITS.start
            else run[0]
        )
        while rest:
            number = next((start for start in _starts(rest) if _is_personal(start)), None)
            found += [number] if number else []
            rest = (rest[len(number) :] if number else rest.partition(" ")[2]).lstrip()
    return list(dict.fromkeys(map(_digits, found)))


def _starts(text: str) -> Iterator[str]:
    """The text's first words, the most first: a number may be followed by others."""
    words = text.split(" ")[: CARD_DIGITS.stop]
    return (" ".join(words[:count]) for count in range(len(words), 0, -1))


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _is_personal(written: str) -> bool:
    groups = re.findall(r"\d+", written)
    digits = "".join(groups)
    if not PHONE_DIGITS.start <= len(digits) < CARD_DIGITS.stop or _is_harmless(written, groups):
        return False
    return bool(_SOCIAL_SECURITY.fullmatch(written)) or _is_card(digits, groups) or _is_phone(written, groups)


def _is_harmless(written: str, groups: list[str]) -> bool:
    """Barcodes, price ranges, round amounts, years, and runs of sizes such as "38 39 40 41"."""
    if len(groups) == 1:
        return len(written) in GTIN_DIGITS and ean.is_valid(written)
    if written[0] in "+0":
        return False
    sizes = {len(group) for group in groups} == {2} and sorted(groups) in (groups, groups[::-1])
    return (
        sizes
        or bool(_PRICE_RANGE.fullmatch(written))
        or all(group.endswith("0") for group in groups)
        or all(re.fullmatch(r"(?:19|20)\d\d", group) for group in groups)
    )


def _is_card(digits: str, groups: list[str]) -> bool:
    """Four groups of four are a card's even with a slip in them."""
    sizes = [len(group) for group in groups]
    checked = all(4 <= size <= 6 for size in sizes[:-1]) and luhn.is_valid(digits)
    return len(digits) in CARD_DIGITS and digits[0] in "23456" and (checked or sizes == [4] * 4)


def _is_phone(written: str, groups: list[str]) -> bool:
    digits = "".join(groups)
    if _LOCAL_PHONE.fullmatch(written) or _NORTH_AMERICAN.fullmatch(written):
        return True
    if written.startswith(("+", "00")):
        return phonenumbers.is_possible_number_string("+" + digits.removeprefix("00"), "US")
    if digits[0] == "0":
        is_barcode = len(groups) == 1 and len(digits) in GTIN_DIGITS
        return (
            len(digits) > 8
            and not is_barcode
            and any(_national_groups(digits, region) for region in _WITH_TRUNK_PREFIX)
        )
    if len(groups) == 1 or [len(group) for group in groups] == [3, 7]:
        return len(digits) > 9 and bool(_national_groups(digits, "US"))
    return any(_national_groups(digits, region) == groups for region in _BY_GROUPING)


def _national_groups(digits: str, region: str) -> list[str]:
    """How a valid number is grouped in that country, else nothing."""
    try:
        number = phonenumbers.parse(digits, region)
    except phonenumbers.NumberParseException:
        return []
    if not phonenumbers.is_valid_number(number):
        return []
    national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
    return re.findall(r"[1-9]\d*|(?<=\D)\d+", national)


def private_numbers(texts: pl.Series) -> pl.Series:
    """Each text's personal numbers, joined by spaces, or null. Equal to a catalog's code, they are not private."""
    suspects = texts.to_frame("text").select(pl.when(pl.col("text").str.contains(MANY_DIGITS)).then("text"))
    return per_distinct(suspects.to_series(), lambda text: " ".join(personal_numbers(text)) or None)


def catalog_codes(values: pl.Series) -> pl.Series:
    """The digits of the long numbers among a catalog's ids and values."""
    numbers = values.drop_nulls().str.extract_all(CODE).explode().drop_nulls()
    return numbers.str.replace_all(r"\D", "").unique().alias("number")
