"""Words that are made of the catalog's own words, as German makes "lederjacke" of Leder and Jacke."""

from itertools import accumulate, pairwise

from clickalign.model.lexicon import Form, Lexicon
from clickalign.model.memo import Memo
from clickalign.text.folding import origins
from clickalign.text.speech import Speech
from clickalign.text.tokens import offsets_of, words_of

SHORTEST_PART = 3
LONGEST_COMPOUND = 48

Parts = tuple[tuple[str, int], ...]
"""Each of a compound's words, with the number of letters that it takes up."""


class Compounds:
    def __init__(self, lexicon: Lexicon, speech: Speech) -> None:
        self.lexicon, self.links = lexicon, sorted(speech.compound_links, key=lambda link: (len(link), link))
        self._parts = Memo(self._split)

    def words_of(self, text: str) -> list[str]:
        return self.words_and_offsets(text)[0]

    def words_and_offsets(self, text: str) -> tuple[list[str], list[tuple[int, int]]]:
        """`words_of` and `offsets_of`, with a compound's parts in its place."""
        if not self.links:
            return words_of(text), offsets_of(text)
        words: list[str] = []
        offsets: list[tuple[int, int]] = []
        for word, (start, end) in zip(words_of(text), offsets_of(text), strict=True):
            parts = self._parts[word] or ((word, len(word)),)
            places = origins(text[start:end]) if len(parts) > 1 else []
            cuts = [start + places[at][0] for at in accumulate(size for _, size in parts[:-1])]
            words += [part for part, _ in parts]
            offsets += pairwise([start, *cuts, end])
        return words, offsets

    def _split(self, word: str) -> Parts:
        """The fewest parts, or none if some letters are in no word of the catalog."""
        if len(word) > LONGEST_COMPOUND or not word.isalpha():
            return ()
        if self._is_known(word):
            return ((word, len(word)),)
        splits = [
            ((first, at), *rest)
            for at in range(len(word) - SHORTEST_PART, SHORTEST_PART - 1, -1)
            if (first := self._unlinked(word[:at])) and (rest := self._parts[word[at:]])
        ]
        return min(splits, key=len, default=())

    def _unlinked(self, start: str) -> str | None:
        """The word that begins a compound with these letters. A link may be added to it, or left off it."""
        for link in self.links:
            for word in (start.removesuffix(link), start + link):
                if len(word) >= SHORTEST_PART and word in self.lexicon.words:
                    return word
        return start if self._is_known(start) else None

    def _is_known(self, word: str) -> bool:
        key = self.lexicon.key_of([word])
        meanings = [] if key is None else self.lexicon.meanings(key)
        return word in self.lexicon.words or any(meaning.form == Form.FULL for meaning in meanings)
