"""Words of a query or a name, folded for comparison, with their places in the text as typed."""

import re

import regex

from clickalign.text.folding import folded, origins

_UNSPACED = r"[\p{L}&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]"
_WORD_FORM = r"""
    (?:ab|aaa?|bbb?|ccc?|[a-go])-(?![{letter}-])     # a grade or a blood group: a-
  | (?:[{first}]|(?<![^\s(])-\.?(?=\d)|(?<![{letter}.])\.(?=\d))     # a number may open with - or .
    [{letter}]*+
    (?:(?<=\d)(?:[./]|,(?=\d{{1,3}}(?!\d)))\d[{letter}]*+)*+         # 2.5, 1/2, 1,000
    (?:(?:\++|\#)(?![{letter}+])|(?<=\b[a-z])\+\+)?                  # s24+, c#, c++11
  | & | \++(?![{letter}+])
"""
_ASCII_WORD = re.compile(_WORD_FORM.format(first="a-z0-9", letter="a-z0-9"), re.VERBOSE)
_PLAIN_WORD = re.compile("[^ ]+")
_SPACED = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_WORD = regex.compile(
    rf"{_UNSPACED}\p{{M}}* |" + _WORD_FORM.format(first=_SPACED, letter=_SPACED + r"\p{M}"),
    regex.VERBOSE | regex.VERSION1,
)
_LOOSE_NUMBER = re.compile(r",\d|\.(?<!\d\.)\d")
_BARE_POINT = re.compile(r"^(-?)\.")
_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}")
_CLITIC = re.compile(r"(?<=\w['’])\w\b|\b\w(?=['’]\w)")


def words_of(text: str) -> list[str]:
    """Lower-case words without accents or punctuation. A script without spaces gives a word for each letter.

    >>> words_of("Amélie's C++ M*A*S*H")
    ['amelie', 's', 'c++', 'm', 'a', 's', 'h']
    >>> words_of('2.5mm 1-1/2" 18V 2x4 $1,050 2,5 A+++ A- red+hat')
    ['2.5mm', '1', '1/2', '18v', '2x4', '1050', '2.5', 'a+++', 'a-', 'red', 'hat']
    """
    text = text.lower() if text.isascii() else folded(text)
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.split()
    words = (_ASCII_WORD if text.isascii() else _WORD).findall(text)
    if ("," in text or "." in text) and _LOOSE_NUMBER.search(text):
        return [_in_one_notation(word) for word in words]
    return words


def offsets_of(text: str) -> list[tuple[int, int]]:
    """Where each of `words_of(text)` starts and ends in `text`."""
    if text.isascii():
        is_plain = text.replace(" ", "").isalnum()
        return [match.span() for match in (_PLAIN_WORD if is_plain else _ASCII_WORD).finditer(text.lower())]
    places = origins(text)
    return [(places[match.start()][0], places[match.end() - 1][1]) for match in _WORD.finditer(folded(text))]


def normalise(text: str) -> str:
    """The words joined by single spaces: the form in which queries and names are stored and joined."""
    return " ".join(words_of(text))


def clitics_of(text: str) -> set[int]:
    """The positions of the lone letters that an apostrophe ties to another word. These name nothing.

    >>> sorted(clitics_of("men's l'oreal size s"))
    [1, 2]
    """
    if "'" not in text and "’" not in text:
        return set()
    tied = {match.span() for match in _CLITIC.finditer(text)}
    return {position for position, span in enumerate(offsets_of(text)) if span in tied}


def _in_one_notation(word: str) -> str:
    """1,000 is 1000, while 0,5 and .5 are 0.5."""
    word = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), word)
    return _BARE_POINT.sub(r"\g<1>0.", word).replace(",", ".")
