"""An example as the default recipe's classifier should see it: with the tagger's errors and unknown words."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from clickalign.model.example import OFF_DOMAIN, Example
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
    labels: Sequence[str]
    """The central type, then the relations."""
    stop_words: Container[str]
    seed: int

    def tagged(self, example: Example, tagger: Tagger) -> Example:
        """For a query whose slots are not known."""
        words = unseen(example.words, keyed(self.seed, "classifier", *example.words))
        slots = tagger.slots(words)
        in_doubt = example.origin == OFF_DOMAIN and any(slot.label == self.labels[0] for slot in slots)
        return example._replace(
            words=words, slots=slots, weight=example.weight * (NAMING_WEIGHT if in_doubt else 1)
        )

    def roughened(self, example: Example) -> Example:
        if example.origin == HUMAN:
            return example
        chance = keyed(self.seed, "classifier", *example.words)
        words = unseen(example.words, chance)
        named = {at for slot in example.slots for at in range(slot.first, slot.last)}
        telling = [at for at, word in enumerate(words) if at not in named and word not in self.stop_words]
        if telling and named and chance.random() < REWORDED:
            words[chance.choice(telling)] = made_up_word(chance)
        slots = []
        for slot in example.slots:
            if (turn := chance.random()) > MISSED:
                slots.append(
                    slot._replace(label=chance.choice(self.labels)) if turn < MISSED + MISTAKEN else slot
                )
        return example._replace(words=words, slots=slots)
