"""A query as the models see it."""

from collections.abc import Sequence
from typing import NamedTuple

MINED = "mined"
OFF_DOMAIN = "off_domain"
"""The origin of a query whose slots are not known, and which asks for nothing in the catalog."""
LOOKALIKE = "lookalike"
"""The origin of a query whose clicks left the catalog, though it is worded like those that reach it."""
UNNAMED = "unnamed"
"""The origin of a query that reached an entity, and in which no name was found."""
UNTAGGED = (OFF_DOMAIN, LOOKALIKE, UNNAMED)


class Slot(NamedTuple):
    """The words from `first` up to `last`."""

    first: int
    last: int
    label: str


class Example(NamedTuple):
    words: Sequence[str]
    slots: Sequence[Slot]
    implicit: Sequence[str] | None
    """None when it is not known what the query asks for."""
    origin: str = MINED
    weight: float = 1.0


def tags_of(length: int, slots: Sequence[Slot]) -> list[str]:
    """IOB tags."""
    tags = ["O"] * length
    for first, last, label in slots:
        tags[first:last] = [f"B-{label}"] + [f"I-{label}"] * (last - first - 1)
    return tags


def slots_of(tags: Sequence[str]) -> list[Slot]:
    slots: list[Slot] = []
    for position, tag in enumerate(tags):
        if tag == "O":
            continue
        if tag[0] == "I" and slots and slots[-1].last == position and slots[-1].label == tag[2:]:
            slots[-1] = Slot(slots[-1].first, position + 1, tag[2:])
        else:
            slots.append(Slot(position, position + 1, tag[2:]))
    return slots


def delexicalised(words: Sequence[str], slots: Sequence[Slot]) -> list[str]:
    """The words with "[label]" in place of each slot.

    >>> delexicalised("red nike shoes".split(), [Slot(1, 2, "brand")])
    ['red', '[brand]', 'shoes']
    """
    pattern = list(words)
    for first, last, label in reversed(slots):
        pattern[first:last] = [f"[{label}]"]
    return pattern
