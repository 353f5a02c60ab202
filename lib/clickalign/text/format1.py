"""Words as models and run folders of format 1 hold them: "2.5" is two words there, and "ł" is not "l"."""

import re
import unicodedata

_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff"
_MARK = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u064b-\u0652"
_WORD = re.compile(rf"[{_IDEOGRAPH}]|(?:[^\W_{_IDEOGRAPH}]|[{_MARK}])+(?:(?:\+\+?|#)(?!\w))?|&")
_ACCENT = re.compile("[\u0300-\u036f ]")


def stored_text(text: str) -> str:
    """What `normalise` gave in format 1."""
    return " ".join(map(_fold, _WORD.findall(text)))


def as_written(stored: str, name: str) -> str:
    """The part of `name` that has the stored words, or else those words.

    >>> as_written("2 5 mm", "The 2.5 mm bit"), as_written("bits", "The 2.5 mm bit")
    ('2.5 mm', 'bits')
    """
    found, wanted = list(_WORD.finditer(name)), stored.split(" ")
    words = [_fold(match[0]) for match in found]
    if words == wanted:
        return name
    for first in range(len(words)):
        if words[first : first + len(wanted)] == wanted:
            return name[found[first].start() : found[first + len(wanted) - 1].end()]
    return stored


def _fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word).casefold()) or word
