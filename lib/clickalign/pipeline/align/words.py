"""Many texts as flat arrays of word numbers."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickalign.pipeline.align.arrays import Flags, Numbers, bounds_of, codes, numbers, ranges


@dataclass(frozen=True)
class Texts:
    """Text i belongs to `owner[i]` and has the words `word[bounds[i]:bounds[i + 1]]`."""

    owner: Numbers
    sizes: Numbers
    word: Numbers

    @cached_property
    def bounds(self) -> Numbers:
        return bounds_of(self.sizes)

    @cached_property
    def row(self) -> Numbers:
        """For each word, the text that it is in."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def take(self, chosen: Numbers, owner: Numbers) -> "Texts":
        """These texts, each for the owner beside it."""
        sizes = self.sizes[chosen]
        return Texts(owner, sizes, self.word[ranges(self.bounds[chosen], sizes)])

    def parted(self, owners: Numbers) -> tuple["Texts", "Texts"]:
        """The first texts, one for each of these owners, and the rest."""
        count, words = len(owners), self.sizes[: len(owners)].sum()
        rest = Texts(self.owner[count:], self.sizes[count:], self.word[words:])
        return Texts(owners, self.sizes[:count], self.word[:words]), rest


def number_words(texts: pa.Array) -> tuple[Texts, pa.Array]:
    """Normalised texts, each owned by its position, and the vocabulary that numbers their words."""
    lists = pc.split_pattern(texts, " ")
    words, vocabulary = codes(lists.values)
    return Texts(np.arange(len(texts)), numbers(lists.value_lengths()), words), vocabulary


def among(vocabulary: pa.Array, words: Collection[str]) -> Flags:
    return np.asarray(pc.is_in(vocabulary, value_set=pa.array(words, pa.string())))


def as_strings(vocabulary: pa.Array, words: Numbers, starts: Numbers, sizes: Numbers) -> pa.Array:
    runs = vocabulary.take(words[ranges(starts, sizes)])
    return pc.binary_join(pa.ListArray.from_arrays(bounds_of(sizes).astype(np.int32), runs), " ")
