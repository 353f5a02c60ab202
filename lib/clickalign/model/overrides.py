"""The slots that hold whatever the tagger says: a pin, an alias, a refused word, a query that is a value."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import marisa_trie
import numpy as np

from clickalign.model.example import Slot
from clickalign.model.lexicon import Form, KeyFinder, Meaning, Mention
from clickalign.model.linker import Linker
from clickalign.text.keys import key_text
from clickalign.text.tokens import clitics_of, words_of

Tagged = list[tuple[Slot, float]]
CERTAIN = 1.0
# A relation with this few values has few outside the catalog, so the tagger must be sure of one.
FEW_VALUES, SURE = 100, 0.75
# Beside an alias, what is left of a slot stays one if the log confirms it as a name this often.
LEAST_LINK_PROBABILITY = 0.3


class Overrides:
    def __init__(self, linker: Linker) -> None:
        self.linker, self.lexicon, self.rules = linker, linker.lexicon, linker.rules
        self._finder = KeyFinder(marisa_trie.Trie(self.rules.phrases), self.lexicon.numbers)
        sizes = np.bincount(self.lexicon.arrays["relation"]).tolist()
        few = {name for name, size in zip(self.lexicon.relations, sizes, strict=False) if size < FEW_VALUES}
        self._closed = few - {self.lexicon.relations[0], *linker.kin, *linker.dates}
        self._announcing = {word: name for name in sorted(self._closed) for word in words_of(name)[-1:]}

    def apply(self, words: Sequence[str], tagged: Tagged, typed: str) -> Tagged:
        """`typed` is the query that the words come from."""
        if pinned := self.rules.pins.get(tuple(words)):
            return [(slot, CERTAIN) for slot in sorted(pinned.slots)]
        if meanings := self.linker.exact(words):
            whole = Slot(0, len(words), self._label(meanings, tagged))
            return [(whole, dict(tagged).get(whole, CERTAIN))]
        if tied := clitics_of(typed):
            tagged = [
                (s, p) for s, p in tagged if s.first not in tied or len("".join(words[s.first : s.last])) > 1
            ]
        tagged = [each for each in tagged if each[1] >= SURE or self._is_credible(words, each[0])]
        if not self._announcing.keys().isdisjoint(words):
            tagged = sorted([*tagged, *self._announced(words, tagged, tied)])
        reach = 0
        for mention in _longest_first(self._finder.mentions(words)) if self.rules.phrases else ():
            if mention.first >= reach:
                tagged, reach = self._overruled(words, tagged, mention), mention.last
        return tagged

    def relations(
        self, words: Sequence[str], explicit: dict[str, float], implicit: dict[str, float]
    ) -> tuple[dict[str, float], dict[str, float]]:
        """The detected relations, unless the query is pinned."""
        if not (pinned := self.rules.pins.get(tuple(words))):
            return explicit, implicit
        stated = {slot.label: CERTAIN for slot in sorted(pinned.slots)}
        return stated, implicit if pinned.implicit is None else dict.fromkeys(pinned.implicit, CERTAIN)

    def _announced(
        self, words: Sequence[str], tagged: Tagged, tied: set[int]
    ) -> Iterator[tuple[Slot, float]]:
        """A lone letter is a value right after its relation's name, as in "size m", however seldom the log has it."""
        taken = tied | {at for slot, _ in tagged for at in range(slot.first, slot.last)}
        for at, (before, word) in enumerate(pairwise(words), 1):
            label = self._announcing.get(before) if len(word) == 1 and at not in taken else None
            if label and any(meaning.relation == label for meaning in self.linker.exact([word])):
                yield Slot(at, at + 1, label), SURE

    def _is_credible(self, words: Sequence[str], slot: Slot) -> bool:
        return slot.label not in self._closed or bool(self.linker.link(words, [slot])[0])

    def _overruled(self, words: Sequence[str], tagged: Tagged, mention: Mention) -> Tagged:
        """A rule gives way only to a longer name of the catalog around it, as "funny" does to Funny Girl."""
        first, last, key = mention
        touched = [(slot, p) for slot, p in tagged if slot.first < last and first < slot.last]
        if any(self._is_longer_name(words, slot, mention) for slot, _ in touched):
            return tagged
        kept = [each for each in tagged if each not in touched]
        if meanings := self.rules.phrases[self._finder.keys.restore_key(key)]:
            slot = Slot(first, last, self._label(meanings, touched))
            kept.append((slot, dict(touched).get(slot, CERTAIN)))
        for slot, probability in touched:
            for start, stop in ((slot.first, first), (last, slot.last)):
                kept += [(name, probability) for name in self._names(words, start, stop)]
        return sorted(kept)

    def _is_longer_name(self, words: Sequence[str], slot: Slot, mention: Mention) -> bool:
        if slot.first > mention.first or slot.last < mention.last or slot[:2] == mention[:2]:
            return False
        # A kind of product also links by its last words alone, and then the whole slot is no name.
        links = (link for link, _ in self.linker.link(words, [slot])[0] if link.form != Form.LEARNED)
        return any(link.similarity == 1 or slot.label == self.lexicon.relations[0] for link in links)

    def _names(self, words: Sequence[str], start: int, stop: int) -> Iterator[Slot]:
        lexicon, reach = self.lexicon, 0
        for first, last, key in _longest_first(lexicon.mentions(words[start:stop])):
            ruled = key_text(words[start + first : start + last], lexicon.numbers) in self.rules.phrases
            if first >= reach and not ruled and lexicon.link_probability[key] >= LEAST_LINK_PROBABILITY:
                reach = last
                yield Slot(start + first, start + last, lexicon.meanings(key)[0].relation)

    def _label(self, meanings: list[Meaning], tagged: Tagged) -> str:
        """The tagger's choice of role stands if the value can have it."""
        relations = {meaning.relation for meaning in meanings}
        for (_, _, label), _ in tagged:
            if not relations.isdisjoint(self.linker.kin.get(label, [label])):
                return label
        return meanings[0].relation


def _longest_first(mentions: list[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: (mention.first, -mention.last))
