"""What a run stores about quantities."""

import json
from dataclasses import dataclass, field
from typing import Any

from clickalign.model.files import Files, Read, dump_json
from clickalign.quantities.amounts import Words

QUANTITIES_FILE = "quantities.json"


@dataclass(frozen=True)
class QuantityFacts:
    """A model of version 0.1 has none of these, and reads quantities by its language's defaults."""

    words: Words | None = None
    factors: dict[str, list[Any]] = field(default_factory=dict)
    """Each unit's dimension, and its size in that dimension's base unit."""
    units: dict[str, str] = field(default_factory=dict)
    """The number relations' units, from the domain, their values or the clicks."""
    routes: dict[str, str] = field(default_factory=dict)
    """The relation that the clicks point to for each unit, and under "" for a bound with no unit."""
    lowest: dict[str, float] = field(default_factory=dict)
    """Each price relation's lowest value."""
    decimal_commas: list[str] = field(default_factory=list)
    """The number relations whose values are written as 1.299,50."""
    measures: list[str] | None = None
    """The relations whose values are mostly quantities, as a size's may be. All others hold names."""
    written: dict[str, list[list[Any]]] = field(default_factory=dict)
    templates: dict[str, str] = field(default_factory=dict)
    """These two make up the catalog's `Spellings`."""

    def to_files(self) -> Files:
        return {QUANTITIES_FILE: dump_json(vars(self))} if self.words else {}

    @staticmethod
    def from_files(read: Read) -> QuantityFacts:
        return QuantityFacts(**json.loads(read(QUANTITIES_FILE)))
