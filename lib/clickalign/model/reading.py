"""A parse together with the words behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from clickalign.model.example import Slot
from clickalign.model.likely import Forecast
from clickalign.quantities.finder import Quantity

Parse = dict[str, Any]


@dataclass
class Reading:
    """`words` are the `typed` ones with their spelling mended. `offsets` say where each of them was typed."""

    parse: Parse
    typed: Sequence[str] = ()
    words: Sequence[str] = ()
    offsets: Sequence[tuple[int, int]] = ()
    slots: Sequence[Slot] = ()
    quantities: Sequence[Quantity] = ()
    forecast: Forecast | None = None

    def words_in(self, quantity: Quantity) -> range:
        inside = [
            at
            for at, (start, end) in enumerate(self.offsets)
            if start < quantity.end and quantity.start < end
        ]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def spelling(self, position: int) -> str:
        """A word as typed, accents and all, unless it was mended. A search engine does its own folding."""
        start, end = self.offsets[position]
        return self.parse["query"][start:end] if self.words[position] in self.typed else self.words[position]
