"""Keys: what is left of a name once the ways to space it and to say its numbers and signs are put aside."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from clickalign.text.speech import written

NUMBER_BREAK = " "
_SIGN_NAMES = str.maketrans({"+": "plus", "-": "minus", "#": "sharp"})
# Writers of Arabic, Persian and Hindi exchange these freely: teh marbuta, yeh, kaf, alef wasla, chandrabindu.
_SAME_LETTERS = str.maketrans("\u0629\u0649\u06cc\u06a9\u0671\u0901", "\u0647\u064a\u064a\u0643\u0627\u0902")
_OPTIONAL_VOWEL = regex.compile(r"[\p{Mn}&&[\p{Block=Arabic}\p{Block=Hebrew}]]", regex.VERSION1)


def key_text(words: Sequence[str], numbers: dict[str, str]) -> str:
    """`numbers` says how spoken numbers and signs are written.

    >>> [key_text(text.split(), {"and": "&"}) for text in ("h and m", "s24 plus", "s24+", "2 5 mm", "25mm")]
    ['h&m', 's24plus', 's24plus', '2 5mm', '25mm']
    """
    return (
        joined if _is_plain(joined := "".join(words), words, numbers) else "".join(key_pieces(words, numbers))
    )


def key_pieces(words: Sequence[str], numbers: dict[str, str]) -> Sequence[str]:
    """Each word's part of a key. Where two numbers meet, the second begins with `NUMBER_BREAK`."""
    if _is_plain("".join(words), words, numbers):
        return words
    pieces = [
        word if word.isalnum() and word.isascii() else _spelled(word) for word in written(words, numbers)
    ]
    before = ""
    for position, piece in enumerate(pieces):
        if piece[:1].isdigit() and before[-1:].isdigit():
            word = words[position]
            continued = word in numbers and (words[position - 1] in numbers or piece != numbers[word])
            pieces[position] = piece if continued else NUMBER_BREAK + piece
        before = piece or before
    return pieces


def _is_plain(joined: str, words: Sequence[str], numbers: dict[str, str]) -> bool:
    return joined.isascii() and joined.isalpha() and numbers.keys().isdisjoint(words)


@lru_cache(maxsize=65536)
def _spelled(word: str) -> str:
    return _OPTIONAL_VOWEL.sub("", word).translate(_SAME_LETTERS).translate(_SIGN_NAMES)
