"""Words without their endings, by the Snowball stemmers that search engines use."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise

import Stemmer

LONGEST_CODE = 3
_PIECE = re.compile(r"\d+(?:[./,]\d+)*|\D+")


@lru_cache(maxsize=200_000)
def stem(word: str, language: str) -> str:
    """The word itself in a language that Snowball lacks.

    >>> stem("batteries", "en") == stem("battery", "en")
    True
    """
    stemmer = _stemmer(language)
    return stemmer.stemWord(word) if stemmer else word


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        return None


@lru_cache(maxsize=200_000)
def stems_of(word: str, language: str) -> tuple[str, ...]:
    """Digits and letters apart, so that "18v" meets "18-Volt". A short code such as "m18" stays whole.

    >>> stems_of("xbox360", "en"), stems_of("18volts", "en"), stems_of("m18", "en")
    (('xbox', '360'), ('18', 'volt'), ('m18',))
    """
    pieces = _PIECE.findall(word) if len(word) > LONGEST_CODE or word[0].isdigit() else [word]
    return tuple(stem(piece, language) for piece in pieces)


def terms_of(words: Iterable[str], language: str) -> tuple[list[str], list[str]]:
    """What a text is indexed and searched by: its stems, and each pair of neighbours among them."""
    stems = [piece for word in words for piece in stems_of(word, language)]
    return stems, [f"{first} {second}" for first, second in pairwise(stems)]
