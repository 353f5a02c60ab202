"""The one place that finds a query's names, as the lexicon spells them or with a slip in one word."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import marisa_trie
import numpy as np
from rapidfuzz import fuzz

from clickalign.model.lexicon import Lexicon, Mention
from clickalign.model.memo import Memo
from clickalign.model.near import ANCHOR_LETTERS, NearWords, near_among

EXACT = 100.0
SHORTEST_WORD, TWO_SLIPS_FROM, RESPELLINGS = 5, 8, 4
# Where a click confirms the name.
SHORTEST_CLICKED_WORD, SHORTEST_CLICKED_NAME = 3, 6
REMEMBERED = 200_000


class Matcher:
    """A word is respelled when that completes a name, whose other words then confirm it."""

    shortest_lone_word: float = np.inf
    """The letters that a name of one word needs, to be found with a slip."""

    def __init__(self, lexicon: Lexicon, plain_words: frozenset[str]) -> None:
        self.lexicon, self.plain_words = lexicon, plain_words
        # By their start, so that a parser just loaded reads few of the catalog's words.
        self._starting_with, self._respelled = Memo(self._words_starting), Memo(self._respell)

    def find(self, words: Sequence[str], slips: bool = True) -> tuple[list[Mention], dict[Mention, float]]:
        """The exact mentions, and the misspelled ones with their likeness to the name, up to 100."""
        exact = self.lexicon.mentions(words)
        found = self._misspelled(words, exact) if slips else ()
        misspelled = {mention: score for mention, score in found if self._holds(words, mention)}
        return [mention for mention in exact if self._holds(words, mention)], misspelled

    def _holds(self, words: Sequence[str], mention: Mention) -> bool:
        """Letters join into a name, but "me g" is not Meg."""
        first, last, key = mention
        if last - first == 1 or last - first <= self.lexicon.arrays["words"].item(key):
            return True
        return not any(len(word) > 1 and word in self.plain_words for word in words[first:last])

    def _misspelled(self, words: Sequence[str], exact: list[Mention]) -> Iterator[tuple[Mention, float]]:
        """The words of an exact name of several words count as well spelled."""
        settled = {at for first, last, _ in exact if last - first > 1 for at in range(first, last)}
        for at in range(len(words)):
            for respelling in () if at in settled else self.respellings(words, at):
                mended = [*words[:at], respelling, *words[at + 1 :]]
                for mention in self.lexicon.mentions(mended):
                    first, last, _ = mention
                    if first <= at < last and (
                        last - first > 1 or len(respelling) >= self.shortest_lone_word
                    ):
                        yield mention, fuzz.ratio(" ".join(words[first:last]), " ".join(mended[first:last]))

    def respellings(self, words: Sequence[str], at: int) -> list[str]:
        """The catalog's nearest words with the same start. A word that the log knows as ordinary has none."""
        return self._respelled[words[at]]

    def _respell(self, word: str) -> list[str]:
        if len(word) < SHORTEST_WORD or not word.isalpha() or word in self.lexicon.ordinary:
            return []
        near = sorted(near_among(word, self._starting_with[word[:ANCHOR_LETTERS]], _most_slips(word)))
        return [other for _, other in near[: RESPELLINGS - (word in self.lexicon.words)]]

    def _words_starting(self, start: str) -> list[str]:
        return self.lexicon.words.keys(start)


class ClickMatcher(Matcher):
    """For alignment, where a click confirms the name, so more respellings are worth a try."""

    shortest_lone_word = SHORTEST_CLICKED_NAME

    def __init__(self, lexicon: Lexicon, plain_words: frozenset[str]) -> None:
        super().__init__(lexicon, plain_words)
        names = list(map(lexicon.strings.restore_key, np.unique(lexicon.arrays["spelling"]).tolist()))
        self._lone_words = NearWords([n for n in names if n.isalpha() and len(n) >= SHORTEST_CLICKED_NAME])
        pairs = (pair for name in names for pair in pairwise(name.split(" ")))
        self._neighbours = marisa_trie.Trie({each for a, b in pairs for each in (f"{a} > {b}", f"{b} < {a}")})
        self._beside = Memo(self._words_beside, REMEMBERED)
        self._respelled = Memo(self._respell_unknown, REMEMBERED)
        self._respelled_beside = Memo(self._respell_beside, REMEMBERED)

    def ranked(self, words: Sequence[str], min_score: float) -> list[tuple[int, int, int, float]]:
        """(first, last, key, score) of each mention: that with more matching letters first, then the earlier."""
        exact, misspelled = self.find(words, slips=min_score < EXACT)
        found = [(*mention, EXACT) for mention in exact]
        found += [(*mention, score) for mention, score in misspelled.items() if score >= min_score]
        return sorted(found, key=lambda m: (len(" ".join(words[m[0] : m[1]])) * (EXACT - 2 * m[3]), m))

    def respellings(self, words: Sequence[str], at: int) -> list[str]:
        """The near words that some name has beside this word's neighbours, and those of an unknown word."""
        word = words[at]
        if len(word) < SHORTEST_CLICKED_WORD or word in self.plain_words or not word.isalpha():
            return []
        found = self._respelled[word]
        if at:
            found = found + self._respelled_beside[word, words[at - 1], ">"]
        if at + 1 < len(words):
            found = found + self._respelled_beside[word, words[at + 1], "<"]
        return list(dict.fromkeys(found)) if found else found

    def _respell_beside(self, place: tuple[str, str, str]) -> list[str]:
        word, neighbour, side = place
        # A stop word stands beside thousands of words, so it confirms little.
        telling = neighbour not in self.plain_words
        if not telling and word in self.lexicon.words and len(word) < TWO_SLIPS_FROM:
            return []
        near = self._beside[f"{neighbour} {side} "].within(word, 1 + (telling and len(word) >= SHORTEST_WORD))
        # Another number is another thing, however alike the rest is.
        return [other for _, other in near if other.isalpha()][:RESPELLINGS]

    def _words_beside(self, side: str) -> NearWords:
        return NearWords([pair.removeprefix(side) for pair in self._neighbours.keys(side)])

    def _respell_unknown(self, word: str) -> list[str]:
        if len(word) < SHORTEST_WORD or word in self.lexicon.words:
            return []
        return [other for _, other in self._lone_words.within(word, _most_slips(word))[:RESPELLINGS]]


def _most_slips(word: str) -> int:
    return 1 + (len(word) >= TWO_SLIPS_FROM)
