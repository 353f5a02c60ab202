"""Labelled queries as examples."""

from collections.abc import Iterator, Sequence

from clickalign.formats.labelled import LabelledQuery
from clickalign.model.example import Example, Slot
from clickalign.text.tokens import offsets_of, words_of

HUMAN = "human"
# A human label counts as this many automatic ones.
HUMAN_WEIGHT = 4


def human_examples(labelled: Sequence[LabelledQuery], weight: float) -> Iterator[Example]:
    """A file in which no query has an implicit relation is taken to label slots only."""
    has_implicit = any(query.implicit for query in labelled)
    for query in labelled:
        offsets = offsets_of(query.query)
        slots: list[Slot] = []
        for slot in sorted(query.slots, key=lambda slot: slot.start):
            inside = [i for i, (start, end) in enumerate(offsets) if start < slot.end and slot.start < end]
            if inside and not (slots and slots[-1].last > inside[0]):
                slots.append(Slot(inside[0], inside[-1] + 1, slot.slot))
        if offsets:
            implicit = sorted(query.implicit) if has_implicit else None
            yield Example(words_of(query.query), slots, implicit, HUMAN, weight)
