"""The central entities as a search engine holds them: one document each, with its categories and numbers."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import marisa_trie
import numpy as np
from numpy.typing import NDArray

from clickalign.model.files import Arrays, Files, Read, dump_arrays, dump_json, load_arrays
from clickalign.model.memo import Memo

Mask = NDArray[np.bool_]
CACHED_MASKS = 200


class Category(NamedTuple):
    """A value that many documents share."""

    relation: str
    name: str
    entity: str | None


class Documents:
    """The arrays, by what they are indexed with:

    - document: `entity` and `name`, as numbers in `strings`, and `first_category` (one more at the end)
    - a document's category: `category`, as a place in `categories`
    - a value of a numeric relation R: `R.document` and `R.number`
    """

    def __init__(self, strings: marisa_trie.Trie, arrays: Arrays, categories: list[Category]) -> None:
        self.strings, self.arrays, self.categories = strings, arrays, categories
        self.relations = [category.relation for category in categories]
        self._bounds, self._held = arrays["first_category"].tolist(), arrays["category"].tolist()
        self._having = Memo(self._mask, CACHED_MASKS)

    def __len__(self) -> int:
        return len(self.arrays["entity"])

    def entity(self, document: int) -> str:
        return self.strings.restore_key(self.arrays["entity"].item(document))

    def name(self, document: int) -> str:
        return self.strings.restore_key(self.arrays["name"].item(document))

    def categories_of(self, document: int) -> list[int]:
        return self._held[self._bounds[document] : self._bounds[document + 1]]

    def numbers_of(self, document: int) -> Iterator[tuple[str, float]]:
        for name, numbers in self.arrays.items():
            relation, _, column = name.rpartition(".")
            if column == "number":
                yield from (
                    (relation, n) for n in numbers[self.arrays[f"{relation}.document"] == document].tolist()
                )

    @cached_property
    def _numbered(self) -> dict[tuple[str, str], int]:
        return {(each.relation, each.name): number for number, each in enumerate(self.categories)}

    def having(self, relation: str, names: Iterable[str]) -> Mask | None:
        """The documents with any of these values. None where they are no categories, and so not kept here."""
        numbers = [self._numbered.get((relation, name)) for name in names]
        return None if None in numbers else self._having[tuple(numbers)]

    def _mask(self, numbers: tuple[int | None, ...]) -> Mask:
        places = np.flatnonzero(np.isin(self.arrays["category"], np.array(numbers)))
        return self._of(np.searchsorted(self.arrays["first_category"], places, side="right") - 1)

    def within(self, relation: str, low: float | None, high: float | None) -> Mask | None:
        """The documents with a number in these bounds. None where the relation has no numbers."""
        if (numbers := self.arrays.get(f"{relation}.number")) is None:
            return None
        fits = (numbers >= (-np.inf if low is None else low)) & (
            numbers <= (np.inf if high is None else high)
        )
        return self._of(self.arrays[f"{relation}.document"][fits])

    def _of(self, documents: NDArray[np.integer]) -> Mask:
        mask = np.zeros(len(self), dtype=bool)
        mask[documents] = True
        return mask

    def to_files(self) -> Files:
        return {
            "documents/strings.marisa": self.strings.tobytes(),
            "documents/arrays.npz": dump_arrays(self.arrays),
            "documents/categories.json": dump_json(self.categories),
        }

    @staticmethod
    def from_files(read: Read) -> Documents:
        strings = marisa_trie.Trie().frombytes(read("documents/strings.marisa"))
        categories = list(map(Category._make, json.loads(read("documents/categories.json"))))
        return Documents(strings, load_arrays(read("documents/arrays.npz")), categories)
