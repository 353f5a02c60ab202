"""Which of the log's words may appear in what gets passed around: the model, the report and exports."""

from collections.abc import Iterable

import marisa_trie

from clickalign.text.tokens import offsets_of, words_of

STAND_IN = "xprivatex"
"""One word that no catalog or language has, so a masked query keeps its length in words."""


class Privacy:
    """Knows a run's public words, in the form that `words_of` gives them. Every other word is private.

    >>> privacy = Privacy(["boots", "for"])
    >>> privacy.masked(["boots", "for", "oyelaran"]), privacy.masked_text("Boots, for Oyelaran!")
    (['boots', 'for', 'xprivatex'], 'Boots, for xprivatex!')
    """

    def __init__(self, public_words: Iterable[str]) -> None:
        self._words = marisa_trie.Trie(public_words)

    def is_public(self, word: str) -> bool:
        return word in self._words

    def masked(self, words: Iterable[str]) -> list[str]:
        return [word if word in self._words else STAND_IN for word in words]

    def masked_text(self, text: str) -> str:
        """A query as typed. Places after a masked word shift, so take a slot's offsets from the result."""
        pieces, done = [], 0
        for word, (start, end) in zip(words_of(text), offsets_of(text), strict=True):
            if word not in self._words:
                pieces += [text[done:start], STAND_IN]
                done = end
        return "".join([*pieces, text[done:]])
