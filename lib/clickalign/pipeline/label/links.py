"""Link probability: of the queries that hold a name, the share whose click confirmed it."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from clickalign.model.example import Example, delexicalised
from clickalign.model.lexicon import Lexicon

# A query that reached no entity could confirm no name, so it says little against one.
UNREACHED_WEIGHT = 0.15
ORDINARY_WORDS, ORDINARY_FROM = 20_000, 3


def with_link_counts(lexicon: Lexicon, examples: Iterable[Example]) -> Lexicon:
    """Counts each key as a slot and as ordinary words. Inside a longer slot it is neither."""
    confirmed, loose = np.zeros((2, len(lexicon.keys)), dtype=np.float32)
    outside: Counter[str] = Counter()
    for example in examples:
        outside.update(word for word in delexicalised(example.words, example.slots) if word[0] != "[")
        for first, last, key in lexicon.mentions(example.words):
            around = [slot for slot in example.slots if slot.first <= first and last <= slot.last]
            if not around:
                loose[key] += 1 if example.slots else UNREACHED_WEIGHT
            elif around[0][:2] == (first, last):
                confirmed[key] += 1
    ordinary = {word: count for word, count in outside.most_common(ORDINARY_WORDS) if count >= ORDINARY_FROM}
    return lexicon.with_counts({"confirmed": confirmed, "loose": loose}, ordinary)
