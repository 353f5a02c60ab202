"""Mending the tagger's slots where the question's own words or the catalog say better."""

from collections.abc import Sequence

from clickalign.ask.marks import MarkFinder
from clickalign.ask.vocabulary import Vocabulary
from clickalign.model.example import Slot
from clickalign.model.lexicon import Form, Meaning
from clickalign.model.linker import Linker
from clickalign.text.tokens import words_of

# A lone word that the log has this often outside any name is not taken for a name that the tagger missed,
# unless clicks confirm it as one in this share of its queries.
ORDINARY, CONFIRMED = 10, 0.6


class Repairer:
    def __init__(self, linker: Linker, vocabulary: Vocabulary, finder: MarkFinder) -> None:
        self.linker, self.vocabulary, self.finder = linker, vocabulary, finder

    def repair(
        self, words: Sequence[str], slots: list[Slot], marked: set[int], negations: set[int]
    ) -> list[Slot]:
        """`marked` are the positions of marks, which no slot may take, and `negations` some of those."""
        vocabulary = self.vocabulary
        known = marked | vocabulary.filled(words)
        known |= {at for at, word in enumerate(words) if vocabulary.knows(word)}
        center = vocabulary.domain.center.name
        # A question that neither names a central entity nor has its noun has likely had that name missed.
        lacks_center = vocabulary.speech.nouns.isdisjoint(words) and all(s.label != center for s in slots)
        if lacks_center and not vocabulary.pointers.isdisjoint(words):
            slots = self._with_center(words, slots)
        for name in self._names(words, lacks_center):
            inside = set(range(name.first, name.last))
            touched = [slot for slot in slots if slot.first < name.last and name.first < slot.last]
            unknown = inside - known - {at for slot in touched for at in range(slot.first, slot.last)}
            if unknown and not inside & marked and all(self._grows_into(slot, name) for slot in touched):
                label = touched[0].label if touched else name.label
                slots = sorted([slot for slot in slots if slot not in touched] + [name._replace(label=label)])
        slots = [self._without_last_article(words, slot) for slot in slots]
        followers = [slot.first for slot in slots[1:]] + [len(words)]
        return [
            slot._replace(label=self._role(words, slot, stop, slot.first - 1 in negations))
            for slot, stop in zip(slots, followers, strict=False)
        ]

    def _without_last_article(self, words: Sequence[str], slot: Slot) -> Slot:
        """Keys have no spaces, so "is Titanic a drama" spells the title "Titanica"."""
        last, shorter = words[slot.last - 1], slot._replace(last=slot.last - 1)
        if last not in self.vocabulary.speech.articles or not self._meanings(words, shorter):
            return slot
        names = (self.linker.lexicon.name(meaning.value) for meaning in self._meanings(words, slot))
        return slot if any(words_of(name)[-1:] == [last] for name in names) else shorter

    def _with_center(self, words: Sequence[str], slots: list[Slot]) -> list[Slot]:
        """A title that the tagger took for a keyword, unless another word bears the tagger out."""
        vocabulary, center = self.vocabulary, self.vocabulary.domain.center.name
        passed = vocabulary.filled(words) | {at for slot in slots for at in range(slot.first, slot.last)}
        others = [
            word for at, word in enumerate(words) if at not in passed and word not in vocabulary.pointers
        ]
        for slot in slots:
            fixed = slot.label in self.linker.dates or slot.label in self.linker.kin
            borne_out = any(vocabulary.holding(word, slot.label) for word in others)
            titles = [m for m in self._meanings(words, slot) if m.relation == center and m.form == Form.FULL]
            if titles and not fixed and not borne_out:
                return [each._replace(label=center) if each == slot else each for each in slots]
        return slots

    def _meanings(self, words: Sequence[str], slot: Slot) -> list[Meaning]:
        key = self.linker.lexicon.key_of(words[slot.first : slot.last])
        return [] if key is None else self.linker.lexicon.meanings(key)

    def _grows_into(self, slot: Slot, name: Slot) -> bool:
        alike = name.label in self.linker.kin.get(slot.label, [slot.label])
        return alike and name.first <= slot.first and slot.last <= name.last

    def _names(self, words: Sequence[str], lacks_center: bool) -> list[Slot]:
        """Catalog names that are hardly ordinary words, and years. The longest come first."""
        lexicon, domain, names = self.linker.lexicon, self.vocabulary.domain, []
        for first, last, key in lexicon.mentions(words):
            meaning = lexicon.meanings(key, 1)[0]
            if last - first > 1:
                sure = meaning.form <= Form.NO_ARTICLE
            else:
                wanted = (
                    lacks_center if meaning.relation == domain.center.name else lexicon.entity(meaning.value)
                )
                rare = lexicon.ordinary.get(words[first], 0) < ORDINARY
                sure = bool(wanted) and (rare or lexicon.link_probability.item(key) > CONFIRMED)
            names += [Slot(first, last, meaning.relation)] * sure
        if len(self.linker.dates) == 1:
            years = filter(None, (self.finder.year_at(words, first) for first in range(len(words))))
            names = [Slot(*year, min(self.linker.dates)) for year in years] + names
        return sorted(names, key=lambda name: name.first - name.last)

    def _role(self, words: Sequence[str], slot: Slot, stop: int, ruled_out: bool) -> str:
        """The role that the question spells out, as in "directed by X" or "did X direct", else the tagger's.

        A guess gives way to the whole group where it would let a negation rule out nothing, or find nothing.
        """
        vocabulary, kin = self.vocabulary, self.linker.kin.get(slot.label, set())
        roles = kin & {vocabulary.role_after(words[: slot.first])}
        is_subject = slot.first and words[slot.first - 1] in vocabulary.speech.verbs
        if is_subject and slot.last < stop and not vocabulary.role_after(words[:stop]):
            verb = words[slot.last]
            plain = verb in vocabulary.speech.plain_words or vocabulary.filled([verb])
            roles = {r for r in kin if not plain and any(not p.is_noun for p in vocabulary.holding(verb, r))}
        if len(roles) == 1:
            return roles.pop()
        if slot.label not in kin:
            return slot.label
        held = {meaning.relation for meaning in self._meanings(words, slot)} & kin
        if ruled_out or (held and slot.label not in held):
            return (
                held.pop() if len(held) == 1 else vocabulary.domain.relations[slot.label].group or slot.label
            )
        return slot.label
