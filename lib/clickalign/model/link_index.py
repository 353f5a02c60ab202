"""What linking knows beyond the lexicon: which values go together, their clicks, and the keys backwards."""

import marisa_trie
import numpy as np

from clickalign.model.files import Arrays, Files, Read, dump_arrays, load_arrays
from clickalign.model.memo import Memo

CACHED_SETS = 4096


def literal_target(relation: str, name: str) -> str:
    """An entity is indexed by its id, whatever its role. A literal needs its relation too."""
    return f"{relation}={name}"


class LinkIndex:
    """Indexed by a target's number: `clicks`, and `first_center` (one more at the end) into `centers`."""

    def __init__(self, targets: marisa_trie.Trie, backwards: marisa_trie.Trie, arrays: Arrays) -> None:
        self.targets, self.backwards, self.arrays = targets, backwards, arrays
        self.centers = Memo(self._centers, CACHED_SETS)

    def clicks(self, target: str) -> int:
        number = self.targets.get(target)
        return 0 if number is None else self.arrays["clicks"].item(number)

    def _centers(self, target: str) -> frozenset[int]:
        """The central entities that have this value."""
        number = self.targets.get(target)
        if number is None:
            return frozenset()
        start, stop = self.arrays["first_center"][number : number + 2].tolist()
        return frozenset(self.arrays["centers"][start:stop].tolist())

    @staticmethod
    def empty() -> LinkIndex:
        arrays = {name: np.zeros(1, dtype=np.int32) for name in ("clicks", "first_center", "centers")}
        return LinkIndex(marisa_trie.Trie([]), marisa_trie.Trie([]), arrays)

    def to_files(self) -> Files:
        return {
            "links/targets.marisa": self.targets.tobytes(),
            "links/backwards.marisa": self.backwards.tobytes(),
            "links/arrays.npz": dump_arrays(self.arrays),
        }

    @staticmethod
    def from_files(read: Read) -> LinkIndex:
        targets, backwards = (
            marisa_trie.Trie().frombytes(read(f"links/{name}.marisa")) for name in ("targets", "backwards")
        )
        return LinkIndex(targets, backwards, load_arrays(read("links/arrays.npz")))
