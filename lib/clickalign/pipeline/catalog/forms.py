"""Names as people say them: without the article, a surname alone, part of a title, a plural, a decade."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clickalign.model.lexicon import Form
from clickalign.text.speech import Speech, plural, singulars
from clickalign.text.tokens import normalise

_SUBTITLE = re.compile(r":\s|\s[-–—]\s|\s\(")
# A last word that this many of a relation's names share, such as "Ltd", is often left off.
COMMON_ENDING = 25
# Central names that start alike this often are a series.
SERIES = 3
# A value that this many central entities have is a category, which has a plural.
CATEGORY = 3
# All of a relation's values are categories if this many central entities have each, on average.
CATEGORY_MEAN = 2
# A part that this share of the central names have, such as a platform after a dash, names none of them.
LABEL_SHARE = 0.05


class Name(NamedTuple):
    relation: str
    text: str
    spelling: str
    count: int  # type: ignore[assignment]
    grouped: bool


class Shortener:
    """Learns from popular names which parts of them can stand alone."""

    def __init__(self, names: Sequence[Name], speech: Speech, center: str, dates: set[str]) -> None:
        self.speech, self.center, self.dates = speech, center, dates
        self.endings = Counter((name.relation, name.text.rpartition(" ")[2]) for name in names)
        self.series = Counter(s for name in names if name.relation == center for s in self._starts(name.text))
        titles = [name for name in names if name.relation == center]
        shared = Counter(part for name in titles for part in _parts(name))
        most = max(COMMON_ENDING, LABEL_SHARE * len(titles))
        self.labels = {part for part, count in shared.items() if count > most}

    def forms(self, name: Name) -> Iterator[tuple[str, Form]]:
        words = name.text.split()
        if name.relation in self.dates:
            yield from ((f"{decade}0s", Form.FULL) for decade in (name.text[:3], name.text[2:3]))
        elif name.grouped:
            if len(words) > 1 and len(words[-1]) > 3:
                yield words[-1], Form.SURNAME
        elif name.relation == self.center:
            parts = _parts(name) - self.labels
            parts |= {start for start in self._starts(name.text) if self.series[start] >= SERIES}
            yield from ((part, Form.PART) for part in sorted(parts - {name.text}) if len(part) > 3)
        elif (
            len(words) > 1
            and self.endings[name.relation, words[-1]] >= COMMON_ENDING
            and name.count >= CATEGORY
        ):
            yield " ".join(words[:-1]), Form.PART

    def _starts(self, text: str) -> Iterator[str]:
        """Beginnings of two or more words that a stop word or a number follows."""
        words, stop_words = text.split(), self.speech.stop_words
        for size in range(2, len(words)):
            ends_well = words[size - 1] not in stop_words and words[size - 2] not in stop_words
            if ends_well and (words[size] in stop_words or words[size].isdigit()):
                yield " ".join(words[:size])


class Inflector:
    """A category goes by its singular, its plural and the language's other endings."""

    def __init__(self, names: Sequence[Name], speech: Speech, uninflected: set[str]) -> None:
        self.speech, self.uninflected = speech, uninflected
        surplus: Counter[str] = Counter()
        for name in names:
            surplus[name.relation] += name.count - CATEGORY_MEAN
        self.categories = {relation for relation, count in surplus.items() if count >= 0}

    def inflects(self, name: Name) -> bool:
        """Outside the relations of categories, a capital within a name marks a proper name or a code."""
        if name.grouped or name.relation in self.uninflected:
            return False
        return name.relation in self.categories or (name.count >= CATEGORY and name.spelling[1:].islower())

    def forms(self, name: Name, text: str) -> list[str]:
        """`text` is one of the name's spellings."""
        start, space, last = text.rpartition(" ")
        if len(last) < 2 or not last.isalpha():
            return []
        forms = {plural(last, self.speech.plurals)}
        if name.relation in self.categories:
            endings = self.speech.inflections
            forms |= {*singulars(last, self.speech.plurals), *(last + ending for ending in endings)}
            forms |= {last.removesuffix(ending) for ending in endings if len(ending) == 1}
        return [start + space + form for form in sorted(forms - {last}) if len(form) > 1]


def without_article(text: str, speech: Speech) -> str | None:
    first, _, rest = text.partition(" ")
    return rest if rest and first in speech.articles else None


def _parts(name: Name) -> set[str]:
    return {normalise(part) for part in _SUBTITLE.split(name.spelling)}
