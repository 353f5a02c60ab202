"""The known words that a word may misspell. Every kind of fuzzy matching starts here."""

from collections import defaultdict
from functools import cached_property
from itertools import islice

import marisa_trie
from rapidfuzz import process
from rapidfuzz.distance import OSA

ANCHOR_LETTERS, LONGEST_ANCHOR = 2, 7
MOST_COMPARED = 250


class NearWords:
    """A slip leaves a word's first or last letters whole, so only words that share those are compared."""

    def __init__(self, words: list[str]) -> None:
        self._words = words

    @cached_property
    def _by_anchor(self) -> dict[tuple[str, bool], list[str]]:
        by_anchor = defaultdict(list)
        for word in self._words:
            for anchor in _anchors(word):
                by_anchor[anchor].append(word)
        return dict(by_anchor)

    def within(self, word: str, most_edits: int) -> list[tuple[int, str]]:
        """Each other word with its number of edits, the nearest first. Swapping two letters is one edit.

        >>> NearWords(["plaster", "planter", "faucet"]).within("palster", 2)
        [(1, 'plaster'), (2, 'planter')]
        """
        if len(self._words) <= MOST_COMPARED:
            found = near_among(word, self._words, most_edits)
            return (
                sorted({near for near in found if {*_anchors(word)} & {*_anchors(near[1])}})
                if found
                else found
            )
        pools = [self._by_anchor.get(anchor, []) for anchor in _anchors(word)]
        return sorted({near for pool in pools for near in near_among(word, pool, most_edits)})


def near_keys(
    key: str, keys: marisa_trie.Trie, backwards: marisa_trie.Trie, most_edits: int
) -> list[tuple[int, str]]:
    """The same for whole names, in a trie and its reverse. One slip leaves a name's first or last half whole."""
    from_end = near_among(key[::-1], _starting_alike(backwards, key[::-1]), most_edits)
    from_start = near_among(key, _starting_alike(keys, key), most_edits)
    return sorted({*from_start, *[(edits, known[::-1]) for edits, known in from_end]})


def near_among(word: str, pool: list[str], most_edits: int) -> list[tuple[int, str]]:
    if not pool:
        return []
    near = process.extract(word, pool, scorer=OSA.distance, score_cutoff=most_edits, limit=None)
    return [(int(edits), known) for known, edits, _ in near if edits] if near else []


def _starting_alike(keys: marisa_trie.Trie, key: str) -> list[str]:
    """Keys with the same beginning. Where those are too many, as after a common first name, a longer one."""
    pool: list[str] = []
    for size in range(min((len(key) - 1) // 2, LONGEST_ANCHOR), len(key)):
        pool += (found := list(islice(keys.iterkeys(key[:size]), MOST_COMPARED)))
        if len(found) < MOST_COMPARED:
            break
    return pool


def _anchors(word: str) -> tuple[tuple[str, bool], tuple[str, bool]]:
    return (word[:ANCHOR_LETTERS], False), (word[-ANCHOR_LETTERS:], True)
