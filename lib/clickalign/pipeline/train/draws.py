"""Chance that is keyed by content, so that a little more data changes few of the examples."""

import hashlib
import random
import string
from bisect import bisect
from collections.abc import Mapping, Sequence

from clickalign.text.privacy import STAND_IN

TICKETS = 12_000


def lot_of(*content: object) -> float:
    """A number from 0 up to 1 that depends on nothing but the content."""
    digest = hashlib.blake2b(repr(content).encode(), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


def keyed(*content: object) -> random.Random:
    """A stream of its own for one example, which no other example's draws can shift."""
    return random.Random(repr(content))


def copies(expected: float, *content: object) -> range:
    """As many as are expected, with the fraction left to the content's lot."""
    return range(int(expected + lot_of(*content)))


def favouring_first[Item](items: Sequence[Item], chance: random.Random) -> Item:
    """From a list that has its commoner items first."""
    return items[int(len(items) * chance.random() ** 2)]


def made_up_word(chance: random.Random) -> str:
    return "".join(chance.choices(string.ascii_lowercase, k=7))


def unseen(words: Sequence[str], chance: random.Random) -> list[str]:
    """A new word for each private one. The stand-in itself would learn a weight that no live query can use."""
    return [made_up_word(chance) if word == STAND_IN else word for word in words]


class Urn:
    """Draws texts by weight. Adding a text changes only the draws that it wins: this is consistent hashing."""

    def __init__(self, weights: Mapping[str, float], seed: int) -> None:
        self.total = sum(weights.values())
        tickets = sorted(
            (lot_of(seed, text, copy), text)
            for text, weight in weights.items()
            for copy in copies(TICKETS * weight / self.total, seed, text)
        )
        self._places, self._texts = [place for place, _ in tickets], [text for _, text in tickets]

    def __bool__(self) -> bool:
        return bool(self._texts)

    def draw(self, chance: random.Random) -> str:
        return self._texts[bisect(self._places, chance.random()) - 1]
