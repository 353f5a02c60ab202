"""A query with its slips, splits and joins mended, by a noisy channel over the catalog's and the log's words."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from math import inf, log
from typing import NamedTuple

import marisa_trie
import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from clickalign.model.files import Files, Read, dump_arrays, dump_json, load_arrays
from clickalign.model.meanings import numbers_in, trie_of
from clickalign.model.memo import Memo
from clickalign.model.near import NearWords
from clickalign.text.stems import stem

SPELLING_FILE = "spelling/spelling.json"
# The shortest words that may have one, two and three slips.
SHORTEST_FOR_EDITS = (3, 5, 8)
# Costs are in log-odds against the word as typed. A letter left out, doubled or swapped is a likely slip.
LIKELY_SLIP, VOWEL_SLIP, OTHER_SLIP, FIRST_LETTER = 3.5, 5.0, 7.0, 1.5
SPLIT_COST, JOIN_COST = 4.0, 4.0
# What a word that nobody has used counts for. Short ones are often abbreviations, and count for more.
UNSEEN, UNSEEN_SHORT, SHORT_WORD = 1e-4, 1e-2, 4
# A word that counts for this much is real. It changes only into one that stands beside its neighbour
# `OVERRULING_PAIRS` times, where it never does itself.
REAL, OVERRULING_PAIRS = 0.03, 2
# A word that the catalog and the log use this often is never in doubt.
SETTLED = 20
# A word is only ever taken for a slip of one that is this many times as common.
COMMONER = 10
PAIR_WEIGHT = 0.5
_VOWELS = frozenset("aeiouy")


class Mend(NamedTuple):
    """The words from `first` up to `last` should be `words`."""

    first: int
    last: int
    words: tuple[str, ...]


class Speller:
    """`counts` says how often the catalog and the log use each word and each pair of words in `terms`.

    A word that only the language knows counts for less than 1. `learned` has the slips that clicks explain.
    """

    def __init__(
        self,
        terms: marisa_trie.Trie,
        counts: NDArray[np.float32],
        learned: dict[str, str],
        language: str,
        stop_words: Collection[str],
    ) -> None:
        self.terms, self.counts, self.learned, self.language = terms, counts, learned, language
        self.stop_words = frozenset(stop_words)
        words = {term: number for term, number in terms.iteritems() if " " not in term}
        self._words = dict(zip(words, counts[list(words.values())].tolist(), strict=True))
        self._total = sum(self._words.values())
        self._near = NearWords(
            [word for word, count in self._words.items() if count > REAL and word.isalpha()]
        )
        self._options = Memo(self.readings)

    @staticmethod
    def of(
        counts: Mapping[str, float], learned: dict[str, str], language: str, stop_words: Collection[str]
    ) -> Speller:
        terms, numbered = trie_of(counts), np.zeros(len(counts), dtype=np.float32)
        numbered[numbers_in(terms, list(counts))] = list(counts.values())
        return Speller(terms, numbered, learned, language, stop_words)

    @property
    def halves(self) -> set[str]:
        """The words that the log has as halves of one word, and so not in their own right."""
        return {word for typed in self.learned if " " in typed for word in typed.split(" ")}

    def knows(self, word: str) -> bool:
        """Whether it is a real word of the catalog, the log or the language."""
        return self._words.get(word, 0) >= REAL

    def mends(self, words: Sequence[str]) -> list[Mend]:
        found, before, position = [], "", 0
        while position < len(words):
            word, after, beyond = [*words[position : position + 3], "", ""][:3]
            if after and self._joins(before, word, after, beyond):
                mend = Mend(position, position + 2, (word + after,))
            else:
                mend = Mend(position, position + 1, self._best(before, word, after))
            if mend.words != (word,):
                found.append(mend)
            before, position = mend.words[-1], mend.last
        return found

    def may_join(self, word: str, after: str) -> bool:
        """Whether the catalog or the log has the two as one word, and hardly ever apart.

        A real word never joins a stop word, and none takes a last letter such as the s of "Pitt's".
        """
        joined = word + after
        if joined not in self._words or len(after) == 1:
            return False
        if not self.stop_words.isdisjoint((word, after)) and self.knows(word) and self.knows(after):
            return False
        return (
            self._words.get(joined, 0) >= 1
            and joined.isalpha()
            and self._pair(word, after) < OVERRULING_PAIRS
        )

    def _joins(self, before: str, word: str, after: str, beyond: str) -> bool:
        if not self.may_join(word, after):
            return False
        gain = self._likelihood([before, word + after, beyond]) - self._likelihood(
            [before, word, after, beyond]
        )
        return gain > JOIN_COST or f"{word} {after}" in self.learned

    def _best(self, before: str, word: str, after: str) -> tuple[str, ...]:
        if word in self.learned:
            return tuple(self.learned[word].split(" "))
        count = self._words.get(word, 0)
        if count >= SETTLED or (count and self._pair(before, word) + self._pair(word, after)):
            return (word,)
        # The dearest slip that is believed with no neighbour to speak for it.
        believed = 0 if count >= REAL or len(word) < SHORT_WORD else VOWEL_SLIP if count else inf
        # A stop word stands beside anything, and so speaks for nothing.
        left, right = ("" if each in self.stop_words else each for each in (before, after))
        options = [
            (cost, words)
            for cost, words in self._options[word]
            if cost <= believed
            or self._pair(left, words[0]) + self._pair(words[-1], right) >= OVERRULING_PAIRS
        ]
        if not options:
            return (word,)
        scored = [(self._likelihood([before, *words, after]) - cost, words) for cost, words in options]
        return max([(self._likelihood([before, word, after]), (word,)), *scored])[1]

    def readings(self, word: str) -> list[tuple[float, tuple[str, ...]]]:
        """What the word may stand for, with the cost of the slip. Another number is never a slip."""
        readings: list[tuple[float, tuple[str, ...]]] = [(SPLIT_COST, parts) for parts in self._splits(word)]
        count, most = self._words.get(word, 0), sum(len(word) >= size for size in SHORTEST_FOR_EDITS)
        if not most or not word.isalpha():
            return readings
        near = self._near.within(word, 1 if count else most)
        for edits, known in near:
            is_inflection = count >= REAL and stem(known, self.language) == stem(word, self.language)
            if edits <= near[0][0] + 1 and self._words[known] > COMMONER * count and not is_inflection:
                readings.append((_slip_cost(word, known), (known,)))
        return readings

    def _splits(self, word: str) -> Iterator[tuple[str, str]]:
        """A number keeps its digits and its unit, as in "18v", and a word its last letter."""
        if sum(map(str.isalpha, word)) < SHORT_WORD:
            return
        for at in range(1, len(word) - word[-1].isalpha()):
            left, right = word[:at], word[at:]
            if (
                self._words.get(left, 0) < 1
                or self._words.get(right, 0) < 1
                or (left[-1] + right[0]).isdigit()
            ):
                continue
            if self._pair(left, right) or min(len(left), len(right)) >= SHORT_WORD:
                yield left, right

    def _pair(self, first: str, second: str) -> float:
        number = self.terms.get(pair_term(first, second, self.language))
        return 0.0 if number is None else self.counts.item(number)

    def _likelihood(self, words: Sequence[str]) -> float:
        """The log-probability of all words but the first, each after the one before it. "" is no word."""
        total, before = 0.0, words[0]
        for word in filter(None, words[1:]):
            unseen = UNSEEN_SHORT if len(word) <= SHORT_WORD else UNSEEN
            # Pairs are counted by their stems, so a form that the catalog and the log lack has only a part of them.
            pairs = self._pair(before, word) * min(self._words.get(word, 1), 1)
            follows = min(pairs / max(self._words.get(before, 0), 1), 1)
            total += log(
                PAIR_WEIGHT * follows + (1 - PAIR_WEIGHT) * self._words.get(word, unseen) / self._total
            )
            before = word
        return total

    def to_files(self) -> Files:
        return {
            "spelling/terms.marisa": self.terms.tobytes(),
            "spelling/counts.npz": dump_arrays({"counts": self.counts}),
            SPELLING_FILE: dump_json(
                {"learned": self.learned, "language": self.language, "stop_words": self.stop_words}
            ),
        }

    @staticmethod
    def from_files(read: Read) -> Speller:
        terms = marisa_trie.Trie().frombytes(read("spelling/terms.marisa"))
        counts = load_arrays(read("spelling/counts.npz"))["counts"]
        return Speller(terms, counts, **json.loads(read(SPELLING_FILE)))


def mended(words: Sequence[str], mends: Sequence[Mend]) -> list[str]:
    result = list(words)
    for first, last, meant in reversed(mends):
        result[first:last] = meant
    return result


def mended_offsets(offsets: Sequence[tuple[int, int]], mends: Sequence[Mend]) -> list[tuple[int, int]]:
    """Where each mended word was typed. The words of a split share its letters, from the left."""
    result = list(offsets)
    for first, last, meant in reversed(mends):
        start, end = offsets[first][0], offsets[last - 1][1]
        cuts = [min(start + size, end) for size in accumulate(map(len, meant[:-1]))]
        result[first:last] = pairwise([start, *cuts, end])
    return result


def corrected(query: str, offsets: Sequence[tuple[int, int]], mends: Sequence[Mend]) -> str:
    """The query as typed, but for its mended words."""
    for first, last, meant in reversed(mends):
        query = query[: offsets[first][0]] + " ".join(meant) + query[offsets[last - 1][1] :]
    return query


def pair_term(first: str, second: str, language: str) -> str:
    return f"{stem(first, language)} {stem(second, language)}"


def _slip_cost(typed: str, meant: str) -> float:
    cost = FIRST_LETTER * (typed[0] != meant[0])
    edits = Levenshtein.editops(meant, typed)
    if len(edits) == 2 and sorted(typed) == sorted(meant):
        return cost + LIKELY_SLIP
    for step in edits:
        edit, at_meant, at = step.tag, step.src_pos, step.dest_pos
        if edit == "delete" or (edit == "insert" and typed[at] * 2 in typed[max(at - 1, 0) : at + 2]):
            cost += LIKELY_SLIP
        else:
            vowels = typed[at] in _VOWELS and (edit == "insert" or meant[at_meant] in _VOWELS)
            cost += VOWEL_SLIP if vowels else OTHER_SLIP
    return cost
