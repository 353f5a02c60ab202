"""The known words that a word may misspell. Every kind of fuzzy matching starts here."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

ANCHOR_LETTERS = 2


class NearWords:
    """A slip leaves a word's first or last letters whole, so only words that share those are compared."""

    def __init__(self, words: Iterable[str]) -> None:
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
        found = set()
        for anchor in _anchors(word):
            pool = self._by_anchor.get(anchor, [])
            near = process.extract(word, pool, scorer=OSA.distance, score_cutoff=most_edits, limit=None)
            found.update([(int(edits), known) for known, edits, _ in near if edits])
        return sorted(found)


def _anchors(word: str) -> tuple[tuple[str, bool], tuple[str, bool]]:
    return (word[:ANCHOR_LETTERS], False), (word[-ANCHOR_LETTERS:], True)
