"""Other ways in which people type a whole name."""

import re
import unicodedata

from clickalign.text.tokens import normalise

# Nobody types a longer name whole, so it needs no other spellings.
MOST_TYPED_WORDS = 8
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_CONJUNCTION = re.compile(r"(?<=\w)(?:\s*&\s*|\s\+\s|\+)(?=\w)")
_NUMBER_SIGN = re.compile(r"(?<=\d)[./](?=\d)")
# Numbers side by side are typed as one only if they are long, as in a time or a part number: 2-5 is not 25.
_NUMBER_GAP = re.compile(r"(?<=\d\d) (?=\d)|(?<=\d) (?=\d ?\d)|(?<=\d \d) (?=\d)")
_SIGN_OR_NUMBERS = re.compile(r"[&+]|\d\W+\d")


def variants(spelling: str, text: str, digraphs: dict[str, str]) -> list[str]:
    """`spelling` is a name as the catalog has it, and `text` the same normalised.

    >>> [variants(name, normalise(name), {}) for name in ("Bär", "AT&T", "3:10 to Yuma", "2-5 years")]
    [['baer'], ['at t'], ['310 to yuma'], []]
    """
    is_plain = not digraphs and spelling.isascii() and spelling.replace(" ", "").isalpha()
    if is_plain or text.count(" ") >= MOST_TYPED_WORDS:
        return []
    texts = []
    if not spelling.isascii():
        texts.append(normalise(unicodedata.normalize("NFC", spelling).lower().translate(_UMLAUTS)))
    if digraphs:
        accented = text
        for pair, letter in digraphs.items():
            accented = accented.replace(pair, letter)
        texts.append(normalise(accented))
    if _SIGN_OR_NUMBERS.search(spelling):
        texts += [normalise(_CONJUNCTION.sub(joint, spelling)) for joint in (" & ", " ")]
        has_fraction = _NUMBER_SIGN.search(text)
        texts.append(_NUMBER_SIGN.sub(" ", text) if has_fraction else _NUMBER_GAP.sub("", text))
    return [other for other in dict.fromkeys(texts) if other != text]
