"""The catalog's names, ready to be found in a query."""

import json
from collections.abc import Sequence
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

import marisa_trie
import numpy as np

from clickalign.model.files import Arrays, Files, Read, dump_arrays, dump_json, load_arrays
from clickalign.text.keys import NUMBER_BREAK, key_pieces, key_text
from clickalign.text.tokens import words_of

LONGEST_KEY = 120
SENSES_PER_KEY = 3
LINK_BOUNDS = (0.03, 0.1, 0.3, 0.6)


class Form(IntEnum):
    """How a spelling comes from the catalog's name."""

    FULL = 0
    NO_ARTICLE = 1
    SURNAME = 2
    PART = 3
    LEARNED = 4
    """Not from the name at all: people who type this click on the value."""


class Mention(NamedTuple):
    """The words from `first` up to `last` spell the key with this number."""

    first: int
    last: int
    key: int


class Sense(NamedTuple):
    """A relation that a key may be a value of, in coarse steps. Rank 0 is the most popular."""

    relation: str
    form: int
    share: int
    rank: int


class Meaning(NamedTuple):
    """A catalog value that a key may stand for, and its share of the key's weight."""

    value: int
    relation: str
    form: int
    share: float


class KeyFinder:
    """Finds the keys of a trie in a query."""

    def __init__(self, keys: marisa_trie.Trie, numbers: dict[str, str]) -> None:
        self.keys, self.numbers = keys, numbers

    def key_of(self, words: Sequence[str]) -> int | None:
        return self.keys.get(key_text(words, self.numbers))

    def mentions(self, words: Sequence[str]) -> list[Mention]:
        """Every run of words that spells a key, overlapping or not."""
        pieces = key_pieces(words, self.numbers)
        starts, joined, found = [0, *accumulate(map(len, pieces))], "".join(pieces), []
        # A spoken number can leave a word with no piece, which goes with the words before it.
        words_up_to, prefixes = (
            {end: last for last, end in enumerate(starts)},
            self.keys.iter_prefixes_with_ids,
        )
        for first, start in enumerate(starts[:-1]):
            start += joined.startswith(NUMBER_BREAK, start)
            for text, key in prefixes(joined[start : start + LONGEST_KEY]):
                if text and (last := words_up_to.get(start + len(text))):
                    found.append(Mention(first, last, key))
        return found


class Lexicon(KeyFinder):
    """Keys are spellings as `key_text` writes them, so "e t" finds "E.T." and "p g thirteen" PG-13.

    The arrays, by what they are indexed with:

    - key: `first_meaning` (one more at the end), `words`, `signature`, and from the log `confirmed`, `loose`
    - meaning, likeliest first within a key: `value`, `form`, `share`, `spelling`
    - value: `relation`, `name`, `entity` (-1 for a literal), `weight`
    - signature: `senses`
    - word of any name: `word_kind`, the kind of name that it is most typical of

    `spelling`, `name` and `entity` are numbers in `strings`.
    """

    def __init__(
        self,
        keys: marisa_trie.Trie,
        strings: marisa_trie.Trie,
        words: marisa_trie.Trie,
        arrays: Arrays,
        relations: list[str],
        numbers: dict[str, str],
        ordinary: dict[str, int],
    ) -> None:
        """`ordinary` says how often the log has each common word outside any name."""
        super().__init__(keys, numbers)
        self.strings, self.words, self.arrays = strings, words, arrays
        self.relations, self.ordinary = relations, ordinary
        counted = arrays["confirmed"] + arrays["loose"]
        self.link_probability = (arrays["confirmed"] + 0.5) / (counted + 1)
        # A single sighting may be the training example itself, so it counts as none.
        self.link_step = np.where(counted < 1.5, -1, np.searchsorted(LINK_BOUNDS, self.link_probability))

    def senses(self, signature: int) -> list[Sense]:
        rows = self.arrays["senses"][signature].tolist()
        return [Sense(self.relations[relation], *steps) for relation, *steps in rows if relation >= 0]

    def meanings(self, key: int, most: int = 50) -> list[Meaning]:
        start, stop = self.arrays["first_meaning"][key : key + 2].tolist()
        chosen = slice(start, min(stop, start + most))
        values = self.arrays["value"][chosen]
        relations = [self.relations[number] for number in self.arrays["relation"][values].tolist()]
        forms, shares = self.arrays["form"][chosen].tolist(), self.arrays["share"][chosen].tolist()
        return list(map(Meaning, values.tolist(), relations, forms, shares, strict=True))

    def shares(self, key: int) -> dict[str, float]:
        """How likely the key is to be a value of each relation."""
        shares: dict[str, float] = {}
        for meaning in self.meanings(key):
            shares[meaning.relation] = shares.get(meaning.relation, 0.0) + meaning.share
        return shares

    def name(self, value: int) -> str:
        return self.strings.restore_key(self.arrays["name"].item(value))

    def entity(self, value: int) -> str | None:
        number = self.arrays["entity"].item(value)
        return None if number < 0 else self.strings.restore_key(number)

    def values_named(self, name: str) -> list[int]:
        """The values with this id, or with this name in any case; the best known first."""
        key, number = self.key_of(words_of(name)), self.strings.get(name)
        spelled = [] if key is None else self.meanings(key, len(self.arrays["value"]))
        values = {m.value for m in spelled if self.name(m.value).lower() == name.lower()}
        if number is not None:
            values.update(
                np.flatnonzero((self.arrays["entity"] == number) | (self.arrays["name"] == number)).tolist()
            )
        return sorted(values)

    def word_kind(self, word: str) -> int:
        number = self.words.get(word)
        return -1 if number is None else self.arrays["word_kind"].item(number)

    def with_counts(self, arrays: Arrays, ordinary: dict[str, int]) -> Lexicon:
        tries = self.keys, self.strings, self.words
        return Lexicon(*tries, self.arrays | arrays, self.relations, self.numbers, ordinary)

    def to_files(self) -> Files:
        return {
            "lexicon/keys.marisa": self.keys.tobytes(),
            "lexicon/strings.marisa": self.strings.tobytes(),
            "lexicon/words.marisa": self.words.tobytes(),
            "lexicon/arrays.npz": dump_arrays(self.arrays),
            "lexicon/lexicon.json": dump_json(
                {"relations": self.relations, "numbers": self.numbers, "ordinary": self.ordinary}
            ),
        }

    @staticmethod
    def from_files(read: Read) -> Lexicon:
        keys, strings, words = (
            marisa_trie.Trie().frombytes(read(f"lexicon/{name}.marisa"))
            for name in ("keys", "strings", "words")
        )
        arrays = load_arrays(read("lexicon/arrays.npz"))
        return Lexicon(keys, strings, words, arrays, **json.loads(read("lexicon/lexicon.json")))
