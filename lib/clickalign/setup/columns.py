"""What a catalog's column holds, judged by its name and its values."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import polars as pl

from clickalign.formats.options import OPTION, PAIR
from clickalign.setup.naming import words_in

MIN_COVERAGE = 0.02
MIN_OPTION_VALUES = 10
MAX_VALUE_WORDS = 6
MIN_REPEATED_COVERAGE = 0.1
MOST = 0.7
JUDGED_VALUES = 5_000
EMPTY = "empty"
IDENTIFIERS = "identifiers"
OWN_RECORDS = "the site's own records"

_AUDIENCE = r"ratings?|reviews?|votes?|plays?|views?|likes?|downloads?|orders?|favou?rites?|users?|sales"
# The most telling first.
_POPULARITY = [
    r"\bvotes?\b|\bvoted\b",
    r"\bpopularity\b|\bbeliebtheit\b",
    r"\b(sold|sales|purchases|bookings|verkauft)\b",
    rf"^({_AUDIENCE}) (count|total)$|^(num|number|no|n|total|count)( of)? ({_AUDIENCE})$",
    r"\b(views|plays|streams|downloads|listeners|followers|installs|visits|citations|sitelinks)\b",
    rf"\b({_AUDIENCE}) count\b|\b(reviews|ratings|likes|favou?rites|bewertungen)\b",
    r"\b(weeks|days) (on|in) (the )?(chart|list|top)",
]
# A rank falls as popularity rises, and an average says how good, not how many.
_NO_POPULARITY = re.compile(r"\b(rank|ranking|position|average|avg|mean|price|tax|date|id|allow|per)\b")
_UNSEARCHED = {
    IDENTIFIERS: r"\b(id|ids|uuid|guid|slug|handle|url key|isbn\w*|asin|artikelnummer)$"
    r"|\b(skus?|barcodes?|gtins?|ean|upc|mpn)\b|^(parent|upsells|cross sells|grouped products|index|unnamed \d+)$",
    "stock, tax or shipping": r"\b(inventory|inventories|qty|backorders?|availability|fulfillment|shipping"
    r"|tax|taxable|vat|bestand|lagerbestand)\b|^(\w+ )?(in|low|of|manage) stock|^stock( status| level)?$"
    r"|^(available |stock )?quantity$|^stock quantity|^available time$",
    "prose": r"\b(description|beschreibung|headline|text|html|note|summary|synopsis|overview)$|^body$",
    "images and media": r"\b(images?|thumbnail|trailer|download \d)\b|^video( name| duration)?$",
    OWN_RECORDS: r"\b(seo|meta|modified|updated|visibility|layout|adwords|locale|websites)\b"
    r"|\bcreated( at| on)?$|^(best|worst) |\b(best|worst) rating$|^review (?!score|rating$)|\bcustom label\b"
    r"|\b(attribute set|attribute family|store view|retrievable)\b|\b(currency|currency code|weight unit)$"
    r"|\b(compare at|original|special|msrp|map|group) prices?\b|\bprice (effective|expire|starts|ends)\b"
    r"|^cost per item$|^additional property |\bvaries by$|^attribute \d+ (default|global|visible)$",
}
_SHAPES = {
    "url": r"^(?:https?:/)?/\S*$|^\S+\.(?:jpe?g|png|webp|gif)$",
    "flag": r"(?i)^(?:true|false|yes|no|y|n|0|1)$",
    "date": r"^(?:1[6-9]|20)\d\d(?:$|-\d\d?|[./]\d\d?[./]\d|\.0$)"
    r"|^\d\d?[./ ]\w+[./ ](?:1[6-9]|20)\d\d|^\w+ \d\d?, \d{4}$",
    "number": r"^-?(?:[A-Z]{0,3}[^\w\s]|[A-Z]{3} )?\s?\d[\d.,'\s]*(?:[eE][+-]?\d+|[^\w\s]|[A-Z]{3})?$"
    r"|^PT?\d[\dDTHMS]+$",
    "measure": r"^\d[\d.,]*\s?\p{L}{1,7}\.?$",
    "kind of row": r"(?i)^(?:simple|variable|variation|variant|primary|grouped|configurable|bundle|external"
    r"|virtual|downloadable|booking)(?:,|$)",
    "settings": PAIR,
    "long number": r"^\d{10,}$",
    "code": r"^\S*\d{4}\S*$",
    "prose": rf"^(?:\S+ ){{{MAX_VALUE_WORDS}}}",
    "person": r"^\p{Lu}\S*(?: \S+){0,2} \p{Lu}\S+$",
}
_AMOUNT = re.compile(
    r"\b(price|cost|weight|grams|length|width|height|depth|duration|runtime|\w+ time)\b"
    r"|(preis|gewicht|länge|breite|höhe|tiefe|dauer)\b"
)
_LABEL = re.compile(r"\b(size|größe|grösse|groesse|model|zip|postcode|postal code)\b")


@dataclass(frozen=True)
class Column:
    """The values at the end of one path from the central entities."""

    steps: tuple[str, ...]
    values: pl.Series
    coverage: float
    types: pl.Series

    @cached_property
    def words(self) -> str:
        return " ".join(word for step in self.steps for word in words_in(step))

    @property
    def header(self) -> str:
        """The step that says what the values are."""
        return self.steps[0] if words_in(self.steps[-1]) == ["value"] else self.steps[-1]

    @cached_property
    def _judged(self) -> pl.Series:
        return self.values.sort().gather_every(1 + len(self.values) // JUDGED_VALUES)

    def mostly(self, shape: str, share: float = MOST) -> bool:
        return self._judged.str.contains(_SHAPES[shape]).sum() >= share * len(self._judged)

    def why_unsearched(self) -> str | None:
        """The reason why nobody types these values into a search box, if there is one."""
        named = (reason for reason, pattern in _UNSEARCHED.items() if re.search(pattern, self.words))
        if reason := next(named, None):
            return reason
        if "/key/" in self.steps[-1] or self.mostly("long number"):  # /key/ holds Freebase's identifiers.
            return IDENTIFIERS
        offered = self.steps[-1].startswith(OPTION) and len(self.values) >= MIN_OPTION_VALUES
        if self.coverage < MIN_COVERAGE and not offered:
            return "nearly empty"
        if len(self.values) > 20 and self.coverage > 0.5 and self.values.n_unique() == 1:
            return "one value throughout"
        if self.mostly("flag", 0.98) or self.steps[-1].endswith("?"):
            return "flags"
        if self.mostly("settings") or (self.words.endswith("type") and self.mostly("kind of row")):
            return OWN_RECORDS
        if self.mostly("url"):
            return "addresses"
        if self.mostly("prose", 0.5):
            return "prose"
        counted = re.search(rf"\b({_AUDIENCE}) count$", self.words) or self.popularity_rank() is not None
        if counted or (self.words == "position" and self.mostly("number")):
            return "other counts"
        return IDENTIFIERS if self.kind() == "name" and self._is_code() else None

    def _is_code(self) -> bool:
        return self.mostly("code") and not _LABEL.search(self.words)

    def kind(self) -> Literal["name", "date", "number"]:
        if _LABEL.search(self.words) and "year" not in self.words:
            return "name"
        if _AMOUNT.search(self.words) and (self.mostly("number") or self.mostly("measure")):
            return "number"
        return "date" if self.mostly("date") else "number" if self.mostly("number") else "name"

    def popularity_rank(self) -> int | None:
        """For a count of how many people liked, bought or saw a thing. The lower, the more telling."""
        ranks = (rank for rank, pattern in enumerate(_POPULARITY) if re.search(pattern, self.words))
        rank = next(ranks, None)
        if rank is None or _NO_POPULARITY.search(self.words) or self.mostly("flag", 1):
            return None
        # Stars are sometimes headed "ratings" or "reviews".
        stars = self.words in ("ratings", "reviews") and self.values.str.contains(r"^\d\.[1-9]$").any()
        return rank if self.mostly("number") and not stars else None


def most_telling_of_popularity(columns: list[Column]) -> Column | None:
    ranks = [(rank, at) for at, c in enumerate(columns) if (rank := c.popularity_rank()) is not None]
    return columns[min(ranks)[1]] if ranks else None


def why_redundant(column: Column, columns: list[Column]) -> str | None:
    """Tags that hold the colours or the types again would leave those words' relation in doubt."""
    if column.words == "cost" and any(other.words.endswith("price") for other in columns):
        return OWN_RECORDS
    if column.words not in ("tag", "tags"):
        return None
    own = column.values.str.to_lowercase().implode()
    for other in columns:
        if other is not column and other.coverage > MIN_REPEATED_COVERAGE:
            repeated = other.values.str.to_lowercase().is_in(own).sum() > len(other.values) / 4
            if repeated and not other.why_unsearched():
                return f"repeats {other.words}"
    return None
