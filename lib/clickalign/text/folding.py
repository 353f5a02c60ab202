"""One spelling for each character: no case, width or accent, and every script's own letters and vowels."""

import unicodedata
from functools import lru_cache

import regex
from anyascii import anyascii

# A character and what composes with it: marks, half-width voicing, and the later jamo of a Hangul syllable.
_CLUSTER = regex.compile(r"(?s).(?:[\p{M}\u1160-\u11ff]|(?<=\p{Katakana})[\uff9e\uff9f])+|[^\x00-\x7f]")
# NFKC would spell out a trade mark sign, and take the vowels of Thai and Lao and the lone jamo apart.
_TRADE_MARK = regex.compile("[™℠]")
_KEPT_WHOLE = regex.compile(r"[\p{Thai}\p{Lao}\p{Block=Hangul_Compatibility_Jamo}]")
# Accents, the nukta, Arabic's hamza, madda and tatweel, and what is invisible. The breve of й makes a letter.
_LEFT_OUT = regex.compile(
    r"(?!(?<=и)\u0306|\u200b)"
    r"[\u0300-\u036f\u20d0-\u20ff\p{ccc=Nukta}\u0653-\u0655\u0640\p{Default_Ignorable_Code_Point}]"
)
_HAS_ASCII_FORM = regex.compile(r"[\p{Latin}\p{Nd}\u2010-\u2013\u2212\u2044\u2215\u02bb\u02bc\u2019]")
_FRACTION = regex.compile(r"\p{Decomposition_Type=Fraction}")


def folded(text: str) -> str:
    """The text in the form that is split into words.

    >>> folded("Łódź Đà œ ｼﾞｬ")
    'lodz da oe ジャ'
    """
    return _CLUSTER.sub(lambda cluster: _fold(cluster[0]), text).lower()


def origins(text: str) -> list[tuple[int, int]]:
    """For each character of `folded(text)`, where in `text` it comes from."""
    places: list[tuple[int, int]] = []
    done = 0
    for cluster in _CLUSTER.finditer(text):
        places += [(at, at + 1) for at in range(done, cluster.start())]
        places += [cluster.span()] * len(_fold(cluster[0]))
        done = cluster.end()
    return places + [(at, at + 1) for at in range(done, len(text))]


@lru_cache(maxsize=65536)
def _fold(cluster: str) -> str:
    if _TRADE_MARK.match(cluster):
        return " "
    apart = unicodedata.normalize("NFD" if _KEPT_WHOLE.match(cluster) else "NFKD", cluster)
    bare = _LEFT_OUT.sub("", unicodedata.normalize("NFD", apart.casefold()))
    plain = _HAS_ASCII_FORM.sub(lambda letter: anyascii(letter[0]), bare)
    # The space keeps 1½ from reading as 11/2.
    return " " * bool(_FRACTION.match(cluster)) + unicodedata.normalize("NFC", plain).lower()
