"""What training found out about single words, which the tagger and the classifier read as features."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import zip_longest

from clickalign.model.files import Files, Read, dump_json
from clickalign.text.speech import Speech

NOUN, LINK, COMMON = "noun", "link", "common"
"""The classes of a word that ends a kind of product, of one like "without", and of one that no title has."""
_FILE = "cues.json"


@dataclass(frozen=True)
class Cues:
    labels: dict[str, str]
    """Each noun and verb, of one word or two, that points to a relation or the central type, in all its forms."""
    nouns: list[str] = field(default_factory=list)
    """Those of them that are nouns for the central type."""
    roles: dict[str, str] = field(default_factory=dict)
    classes: dict[str, str] = field(default_factory=dict)
    """What each word does in the catalog's titles."""
    descriptive: bool = False

    def asked(self, pattern: Sequence[str]) -> str | None:
        """What the first cue points to, leaving aside those whose value is stated.

        >>> cues = Cues({"book": "book", "author": "author", "wrote": "author"})
        >>> cues.asked("who wrote the book [book]".split()), cues.asked("[author] wrote which book".split())
        ('author', 'book')
        """
        labels = self.labels
        for word, after in zip_longest(pattern, pattern[1:]):
            if (label := labels.get(f"{word} {after}") or labels.get(word)) and f"[{label}]" not in pattern:
                return label
        return None

    def widen(self, speech: Speech) -> Speech:
        return replace(speech, nouns=speech.nouns.union(self.nouns), roles=self.roles | speech.roles)

    def to_files(self) -> Files:
        return {_FILE: dump_json(asdict(self))}

    @staticmethod
    def from_files(read: Read) -> Cues:
        return Cues(**json.loads(read(_FILE)))
