"""The config's aliases and refused words, and the fixes, as keys and values of one lexicon."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from clickalign.model.example import Slot
from clickalign.model.fixes import Fixes, Named, Pin
from clickalign.model.lexicon import Form, Lexicon, Meaning
from clickalign.text.keys import key_text
from clickalign.text.prefixes import expanded
from clickalign.text.tokens import words_of


class Pinned(NamedTuple):
    slots: dict[Slot, list[Meaning]]
    """With no meanings where the linker chooses."""
    implicit: list[str] | None


class Rules:
    """A fix overrules the config. An alias of a value that the catalog does not have does nothing."""

    def __init__(
        self, lexicon: Lexicon, domain: Mapping[str, Any], fixes: Fixes, split: Callable[[str], list[str]]
    ) -> None:
        """`split` gives a query's words as the parser has them."""
        self.lexicon, self.split, self.prefixes = lexicon, split, domain.get("prefixes", {})
        self.labels = {*lexicon.relations, *domain.get("relations", {}), *domain.get("groups", {})}
        self.phrases: dict[str, list[Meaning]] = {}
        """By key: what an alias means, and nothing for words that never match."""
        self.words: set[str] = set()
        """The words that a rule names. They are meant as they are typed."""
        configured = [
            Named(text, value) for value, texts in domain.get("aliases", {}).items() for text in texts
        ]
        self._add(configured, domain.get("never_match", []))
        self._add(fixes.aliases, fixes.never_match)
        self.pins = {tuple(split(pin.query)): self._pinned(pin) for pin in fixes.pins}

    def _add(self, aliases: Sequence[Named], never_match: Sequence[str]) -> None:
        phrases: dict[str, list[Meaning]] = {}
        for alias in aliases:
            if meanings := self.meanings(alias):
                for key in self._keys(alias.text):
                    phrases[key] = phrases.get(key, []) + meanings
        self.phrases |= phrases | {key: [] for text in never_match for key in self._keys(text)}

    def _keys(self, text: str) -> set[str]:
        self.words.update(words_of(text))
        return {
            key_text(words, self.lexicon.numbers) for words in (words_of(text), self.split(text)) if words
        }

    def meanings(self, named: Named) -> list[Meaning]:
        """The values with this name or id, the best known first."""
        if named.value is None:
            return []
        lexicon = self.lexicon
        values = lexicon.values_named(expanded(named.value, self.prefixes))
        relations = [lexicon.relations[number] for number in lexicon.arrays["relation"][values]]
        weights = lexicon.arrays["weight"][values].tolist()
        meanings = [
            Meaning(v, relation, Form.FULL, weight)
            for v, relation, weight in zip(values, relations, weights, strict=True)
        ]
        return [m for m in meanings if m.relation == named.slot or named.slot not in lexicon.relations]

    def places(self, pin: Pin) -> list[Slot | None]:
        """Where each of a pin's slots is in its query: at the first place that no earlier one has."""
        words, places = self.split(pin.query), list[Slot | None]()
        free = set(range(len(words)))
        for named in pin.slots:
            wanted, label = self.split(named.text), named.slot or ""
            spans = [range(first, first + len(wanted)) for first in sorted(free) if wanted]
            span = next((s for s in spans if free.issuperset(s) and words[s.start : s.stop] == wanted), None)
            places.append(Slot(span.start, span.stop, label) if span and label in self.labels else None)
            free -= set(span or ())
        return places

    def _pinned(self, pin: Pin) -> Pinned:
        placed = zip(self.places(pin), pin.slots, strict=True)
        return Pinned({slot: self.meanings(named) for slot, named in placed if slot}, pin.implicit)
