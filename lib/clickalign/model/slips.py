"""The names that a whole slot may misspell."""

import re
from collections.abc import Sequence
from itertools import islice

from clickalign.model.lexicon import Lexicon
from clickalign.model.link_index import LinkIndex
from clickalign.model.near import MOST_COMPARED, near_keys

SHORTEST_MISSPELLING, SHORTEST_INFLECTED = 5, 7
LETTERS_PER_EDIT, MOST_EDITS = 5, 3
MOST_NEAR = 8
CONFIRMING_WORDS = 3
_NUMBER_OR_SIGN = re.compile(r"\d[\d./]*|plus|minus|sharp")


def misspelled_keys(
    words: Sequence[str], key: str, is_proper: bool, well_spelled: bool, lexicon: Lexicon, index: LinkIndex
) -> list[tuple[int, str]]:
    """Each with its edits, the nearest first.

    Real words are meant as typed, but for an ending. Only the rest of a proper name or of a long one makes a
    slip of them. Another number, sign or model code makes another name.
    """
    is_lone = len(words) == 1
    confirmed = len(words) >= CONFIRMING_WORDS or (is_proper and not is_lone)
    known = well_spelled or all(word in lexicon.ordinary or word in lexicon.words for word in words)
    is_real = known and not confirmed
    if len(key) < (SHORTEST_INFLECTED if is_real else SHORTEST_MISSPELLING) or (
        is_lone and not key.isalpha()
    ):
        return []
    most = min(MOST_EDITS, len(key) // LETTERS_PER_EDIT)
    if is_real:
        alike = [*lexicon.keys.prefixes(key), *islice(lexicon.keys.iterkeys(key), MOST_COMPARED)]
        near = sorted((edits, other) for other in alike if 0 < (edits := abs(len(other) - len(key))) <= most)
    else:
        near = near_keys(key, lexicon.keys, index.backwards, most)
        near = [(edits, other) for edits, other in near if other[0] == key[0] or not is_lone]
    numbers = _NUMBER_OR_SIGN.findall(key)
    return [(edits, other) for edits, other in near if _NUMBER_OR_SIGN.findall(other) == numbers][:MOST_NEAR]
