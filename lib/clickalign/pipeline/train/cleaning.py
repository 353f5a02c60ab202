"""Mending mined labels with what the whole log knows about each name."""

from dataclasses import dataclass

from clickalign.config.domain import Domain
from clickalign.model.cues import Cues
from clickalign.model.example import MINED, UNNAMED, Example, Slot, delexicalised
from clickalign.model.lexicon import Form, Lexicon
from clickalign.pipeline.train.title_words import TitleWords
from clickalign.text.privacy import Privacy
from clickalign.text.speech import Speech

# Below this link probability a name is ordinary words, and above the second it is a name.
ORDINARY, SURE = 0.08, 0.3
ROLELESS_WEIGHT = 0.3
HALF_MATCHED = "half_matched"
"""The origin of a query that has an untagged word of one of the clicked entity's names."""


@dataclass(frozen=True)
class Mender:
    """Prepares one logged query for training, on the driver or an executor."""

    lexicon: Lexicon
    speech: Speech
    domain: Domain
    privacy: Privacy
    clean: bool = True
    cues: Cues | None = None
    titles: TitleWords | None = None

    def mended(self, example: Example) -> Example | None:
        cleaned = self._cleaned(example) if self.clean else example
        return self.masked(cleaned) if cleaned else None

    def masked(self, example: Example) -> Example:
        return example._replace(words=self.privacy.masked(example.words))

    def _cleaned(self, example: Example) -> Example | None:
        """Untags ordinary words, tags the sure names that no click confirmed, and drops what stays in doubt."""
        lexicon, speech, domain = self.lexicon, self.speech, self.domain
        slots = [slot for slot in example.slots if not _is_ordinary(example, slot, lexicon, domain)]
        if self.titles and self.cues:
            example = example._replace(slots=self.titles.slots(example.words, slots), origin=MINED)
            pattern = delexicalised(example.words, [slot for slot in slots if slot in example.slots])
            is_known = all(
                word in self.cues.classes or len(word) < 3 or not word.isalpha() for word in pattern
            )
            return self._with_asked(example if is_known else example._replace(slots=[], origin=UNNAMED))
        if example.origin == HALF_MATCHED:
            return None
        if not slots:
            return self._with_asked(example._replace(slots=[], origin=UNNAMED))
        slots = _completed(example, slots, lexicon, speech)
        if domain.groups and _holds_unknown_name(example, slots, lexicon):
            return None
        slots = [_in_context(example, slot, speech, domain) for slot in slots]
        example = self._with_asked(example._replace(slots=slots), by_default=False)
        relation = domain.relations.get(slots[0].label)
        alone = len(slots) == 1 and speech.nouns.isdisjoint(example.words) and example.implicit is None
        if alone and relation and relation.group and not speech.role_near(example.words, *slots[0][:2]):
            # One name, no word for a role or for the central type, and a click on that name's own page.
            slots, weight = [slots[0]._replace(label=relation.group)], example.weight * ROLELESS_WEIGHT
            return example._replace(slots=slots, implicit=[relation.group], weight=weight)
        return self._with_asked(example)

    def _with_asked(self, example: Example, by_default: bool = True) -> Example:
        """A click on a central entity's page cannot say which of its facts was wanted, but the wording can.

        With no cue, a keyword query asks for the entity itself.
        """
        center = self.domain.center.name
        if self.cues is None or example.implicit not in (None, [center]):
            return example
        pattern = delexicalised(example.words, example.slots)
        # In "game console" the noun for a platform is only what is being sought.
        can_ask = f"[{center}]" in pattern or not self.speech.stop_words.isdisjoint(pattern)
        asked = self.cues.asked(pattern) if can_ask else None
        if not asked and by_default and example.words[0] not in self.speech.openers:
            asked = center
        return example._replace(implicit=[asked]) if asked else example


def _in_context(example: Example, slot: Slot, speech: Speech, domain: Domain) -> Slot:
    """A word for a role just before a name overrules the role that the clicked entity gives it."""
    relation, cue = domain.relations.get(slot.label), speech.role_near(example.words, slot.first, slot.last)
    if relation and cue and -2 <= cue[1] < 0 and relation.group == domain.relations[cue[0]].group:
        return slot._replace(label=cue[0])
    return slot


def _holds_unknown_name(example: Example, slots: list[Slot], lexicon: Lexicon) -> bool:
    """An untagged word that is rare in the log, and typical of people's names or in no name at all."""
    rare = [w for w in delexicalised(example.words, slots) if w[0] != "[" and w not in lexicon.ordinary]
    return any(not 0 <= lexicon.word_kind(word) < len(lexicon.relations) for word in rare)


def _is_ordinary(example: Example, slot: Slot, lexicon: Lexicon, domain: Domain) -> bool:
    key = lexicon.key_of(example.words[slot.first : slot.last])
    return key is not None and slot.label != domain.center.name and lexicon.link_probability[key] < ORDINARY


def _completed(example: Example, slots: list[Slot], lexicon: Lexicon, speech: Speech) -> list[Slot]:
    """A click confirms only the clicked entity's values; left untagged, other names teach the tagger to miss."""
    longest_first = sorted(lexicon.mentions(example.words), key=lambda mention: mention.first - mention.last)
    for first, last, key in longest_first:
        touched = [slot for slot in slots if slot.first < last and first < slot.last]
        if any(slot.first < first or last < slot.last or slot[:2] == (first, last) for slot in touched):
            continue
        words = example.words[first:last]
        # Only clicks in the same context make a name of stop words: "on running shoes", but not "on sale".
        if speech.plain_words.issuperset(words):
            continue
        sense = lexicon.senses(lexicon.arrays["signature"][key])[0]
        distinctive = sum(word not in speech.plain_words for word in words) > 1 and sense.form == Form.FULL
        seen = lexicon.link_step[key] >= 0
        if lexicon.link_probability[key] >= SURE if seen else distinctive:
            slots = [slot for slot in slots if slot not in touched] + [Slot(first, last, sense.relation)]
    return sorted(slots)
