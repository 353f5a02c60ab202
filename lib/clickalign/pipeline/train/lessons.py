"""An example as the default recipe's classifier should see it: with the tagger's errors."""

from collections.abc import Sequence
from dataclasses import dataclass

from clickalign.model.example import OFF_DOMAIN, UNTAGGED, Example
from clickalign.model.tagger import Tagger
from clickalign.pipeline.train.draws import keyed, made_up_word, unseen
from clickalign.pipeline.train.human import HUMAN

# The shares of the slots that the classifier sees as plain words, and with another label.
MISSED, MISTAKEN = 0.08, 0.12
# The share of the examples in which it sees one word as unknown, since people have words that nothing foresaw.
REWORDED = 0.15
# A query that left the catalog, yet has a name where a central entity's would stand, may be about one that it lacks.
NAMING_WEIGHT = 0.3


@dataclass(frozen=True)
class Lessons:
    tagger: Tagger
    labels: Sequence[str]
    """The central type, then the relations."""
    seed: int

    def of(self, example: Example) -> Example:
        chance = keyed(self.seed, "classifier", *example.words)
        words = unseen(example.words, chance)
        if example.origin in UNTAGGED:
            slots = self.tagger.slots(words)
            in_doubt = example.origin == OFF_DOMAIN and any(slot.label == self.labels[0] for slot in slots)
            return example._replace(
                words=words, slots=slots, weight=example.weight * (NAMING_WEIGHT if in_doubt else 1)
            )
        named = {at for slot in example.slots for at in range(slot.first, slot.last)}
        plain = self.tagger.features.speech.stop_words
        telling = [at for at, word in enumerate(words) if at not in named and word not in plain]
        if telling and example.slots and example.origin != HUMAN and chance.random() < REWORDED:
            words[chance.choice(telling)] = made_up_word(chance)
        slots = []
        for slot in example.slots:
            turn = 1 if example.origin == HUMAN else chance.random()
            if turn > MISSED:
                slots.append(
                    slot._replace(label=chance.choice(self.labels)) if turn < MISSED + MISTAKEN else slot
                )
        return example._replace(words=words, slots=slots)
