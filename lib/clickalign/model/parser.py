"""The trained model, as users call it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from clickalign.model.compounds import Compounds
from clickalign.model.example import Slot
from clickalign.model.files import Files, Read
from clickalign.model.fixes import Fixes
from clickalign.model.lexicon import Lexicon
from clickalign.model.link_index import LinkIndex
from clickalign.model.linker import Link, Linker, Scored
from clickalign.model.manifest import ModelFolder
from clickalign.model.overrides import Overrides, Tagged
from clickalign.model.relations import RelationDetector
from clickalign.model.rules import Rules
from clickalign.model.snapshot import snapshot
from clickalign.model.stamp import reader
from clickalign.model.tagger import Tagger
from clickalign.quantities.facts import QUANTITIES_FILE, QuantityFacts
from clickalign.quantities.finder import QuantityFinder
from clickalign.text.speech import Speech

Parse = dict[str, Any]
MAX_QUERY_LENGTH = 1000
MAX_ALTERNATIVES = 3
_UNLINKED = {"value": None, "entity": None, "score": None}


@dataclass(frozen=True, repr=False)
class Parser:
    """Reads queries. One parser may serve any number of threads."""

    domain: dict[str, Any]
    speech: Speech
    lexicon: Lexicon
    tagger: Tagger | None
    relations: RelationDetector
    links: LinkIndex = field(default_factory=LinkIndex.empty)
    quantity_facts: QuantityFacts = field(default_factory=QuantityFacts)
    fixes: Fixes = field(default_factory=Fixes)

    @staticmethod
    def load(path: str | Path) -> "Parser":
        """Raises `UserError` if the folder is no model, is damaged, or has another format."""
        return Parser.from_folder(open_folder(path))

    @cached_property
    def linker(self) -> Linker:
        rules = Rules(self.lexicon, self.domain, self.fixes, self.compounds.words_of)
        return Linker(self.lexicon, self.links, self.domain, self.speech, rules)

    @cached_property
    def compounds(self) -> Compounds:
        return Compounds(self.lexicon, self.speech)

    @cached_property
    def overrides(self) -> Overrides:
        return Overrides(self.linker)

    @cached_property
    def quantities(self) -> QuantityFinder:
        return QuantityFinder(self.domain, self.speech, self.quantity_facts)

    def parse(self, query: str) -> Parse:
        """The query's explicit and implicit relations, and its slots with offsets into `query`.

        A query that is too long gets an empty parse with the reason in `error`, so it never fails a batch.
        """
        if not isinstance(query, str):
            raise TypeError(f"parse takes one query as a str, not {type(query).__name__}")
        parse: Parse = {
            "query": query,
            "explicit": {},
            "implicit": {},
            "slots": [],
            "quantities": [],
            "error": None,
        }
        if len(query) > MAX_QUERY_LENGTH:
            parse["error"] = f"the query has {len(query)} characters, and the limit is {MAX_QUERY_LENGTH}"
            return parse
        words, offsets = self.compounds.words_and_offsets(query)
        if words:
            tagged = self.tag(words, query)
            detected = self.overrides.relations(words, *self.relations.detect(words, tagged))
            parse["explicit"], parse["implicit"] = map(_rounded, detected)
            if slots := [slot for slot, _ in tagged]:
                linked = self.linker.link(words, slots, query)
                parse["slots"] = [_slot(query, offsets, *each) for each in zip(slots, linked, strict=True)]
            parse["quantities"] = [found.to_dict() for found in self.quantities.find(query, parse["slots"])]
        return parse

    def tag(self, words: Sequence[str], typed: str = "") -> Tagged:
        """The tagger's slots with their probabilities, as the aliases and fixes leave them."""
        return self.overrides.apply(words, self.tagger.tag(words), typed) if self.tagger else []

    def settings(self) -> dict[str, Any]:
        """What `model.json` holds of the parser."""
        return {"domain": self.domain, "speech": asdict(self.speech), "tagger": self.tagger is not None}

    def to_files(self) -> Files:
        files = self.lexicon.to_files() | self.relations.to_files() | self.links.to_files()
        files |= self.quantity_facts.to_files()
        return files | (self.tagger.to_files() if self.tagger else {})

    @staticmethod
    def from_files(read: Read) -> "Parser":
        return Parser.from_folder(ModelFolder(read), Fixes())

    @staticmethod
    def from_folder(folder: ModelFolder, fixes: Fixes | None = None) -> "Parser":
        """`fixes` take the place of the folder's own."""
        header, read = folder.header, folder.read
        fields: dict[str, Any] = {
            k: frozenset(v) if isinstance(v, list) else v for k, v in header["speech"].items()
        }
        speech, lexicon = Speech(**fields), Lexicon.from_files(read)
        tagger = Tagger.from_files(read, lexicon, speech) if header["tagger"] else None
        relations = RelationDetector.from_files(read, lexicon, speech)
        facts = QuantityFacts.from_files(read) if QUANTITIES_FILE in header["files"] else QuantityFacts()
        links, fixes = LinkIndex.from_files(read), fixes or Fixes.from_folder(folder)
        return Parser(header["domain"], speech, lexicon, tagger, relations, links, facts, fixes)


def open_folder(path: str | Path) -> ModelFolder:
    return ModelFolder(snapshot(reader(path)), path)


def _slot(query: str, offsets: list[tuple[int, int]], slot: Slot, links: Scored) -> dict[str, Any]:
    start, end = offsets[slot.first][0], offsets[slot.last - 1][1]
    return {
        "slot": slot.label,
        "start": start,
        "end": end,
        "text": query[start:end],
        **(_link(*links[0]) if links else _UNLINKED),
        "alternatives": [_link(*scored) for scored in links[1 : 1 + MAX_ALTERNATIVES]],
    }


def _link(link: Link, score: float) -> dict[str, Any]:
    return {"value": link.value, "entity": link.entity, "score": round(score, 4)}


def _rounded(scores: dict[str, float]) -> dict[str, float]:
    return {label: round(score, 4) for label, score in scores.items()}
