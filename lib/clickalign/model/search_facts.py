"""What a run found out about searching its catalog."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property

from clickalign.model.files import Files, Read, dump_json

SEARCH_FILE = "search/search.json"
DEFAULT_WEIGHTS = {
    "text": 1.0,
    "values": 0.2,
    "as typed": 0.1,
    "pairs": 0.2,
    "synonyms": 0.5,
    "quantities": 0.3,
    "slots": 1.0,
    "likely values": 1.0,
    "likely results": 2.0,
}
"""For a log too small to fit them on."""


@dataclass(frozen=True)
class SearchFacts:
    weights: dict[str, float] = field(default_factory=DEFAULT_WEIGHTS.copy)
    synonyms: dict[str, str] = field(default_factory=dict)
    dependable: list[str] = field(default_factory=list)
    """The relations for which a clearly stated value is nearly always the clicked result's."""
    negations: list[str] = field(default_factory=list)
    alternatives: list[str] = field(default_factory=list)
    """Words such as "or", which carry a negation on to the next value."""
    negated_in_names: list[str] = field(default_factory=list)
    """Pairs of words such as "non slip", which the catalog uses itself, and which so exclude nothing."""

    @cached_property
    def negation_ends(self) -> set[str]:
        return {negation.rpartition(" ")[2] for negation in self.negations}

    def to_files(self) -> Files:
        return {SEARCH_FILE: dump_json(asdict(self))}

    @staticmethod
    def from_files(read: Read) -> SearchFacts:
        return SearchFacts(**json.loads(read(SEARCH_FILE)))
