"""The trained model, as users call it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from clickalign.model import spelling
from clickalign.model.compounds import Compounds
from clickalign.model.example import Slot
from clickalign.model.files import Files, Read
from clickalign.model.fixes import Fixes
from clickalign.model.lexicon import Lexicon
from clickalign.model.likely import LIKELY_FILE, Forecaster
from clickalign.model.link_index import LinkIndex
from clickalign.model.linker import Link, Linker, Scored
from clickalign.model.manifest import ModelFolder
from clickalign.model.overrides import Overrides, Tagged
from clickalign.model.partial import by_telling_words
from clickalign.model.reading import Parse, Reading
from clickalign.model.relations import RelationDetector
from clickalign.model.rules import Rules
from clickalign.model.search_facts import SEARCH_FILE, SearchFacts
from clickalign.model.snapshot import snapshot
from clickalign.model.spelling import SPELLING_FILE, Mend, Speller
from clickalign.model.stamp import reader
from clickalign.model.tagger import Tagger
from clickalign.quantities.facts import QUANTITIES_FILE, QuantityFacts
from clickalign.quantities.finder import QuantityFinder
from clickalign.text.speech import Speech
from clickalign.text.tokens import words_of

__all__ = ["MAX_QUERY_LENGTH", "Parse", "Parser", "open_folder"]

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
    speller: Speller | None = None
    forecaster: Forecaster | None = None
    search: SearchFacts = field(default_factory=SearchFacts)

    @staticmethod
    def load(path: str | Path) -> Parser:
        """Raises `UserError` if the folder is no model, is damaged, or has another format."""
        return Parser.from_folder(open_folder(path))

    @cached_property
    def linker(self) -> Linker:
        rules = Rules(self.lexicon, self.domain, self.fixes, self.compounds.words_of)
        cues = self.tagger.features.cues if self.tagger else None
        return Linker(self.lexicon, self.links, self.domain, self.speech, rules, cues, self.speller)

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
        """The query's spelling, relations, slots, likely results and quantities. Offsets are into `query`.

        A query that is too long gets an empty parse with the reason in `error`, so it never fails a batch.
        """
        return self.read(query).parse

    def read(self, query: str) -> Reading:
        if not isinstance(query, str):
            raise TypeError(f"parse takes one query as a str, not {type(query).__name__}")
        parse: Parse = {
            "query": query,
            "corrected": query,
            "explicit": {},
            "implicit": {},
            "slots": [],
            "likely": {},
            "quantities": [],
            "error": None,
        }
        if len(query) > MAX_QUERY_LENGTH:
            parse["error"] = f"the query has {len(query)} characters, and the limit is {MAX_QUERY_LENGTH}"
            return Reading(parse)
        typed, offsets = self.compounds.words_and_offsets(query)
        if not typed:
            return Reading(parse)
        words = typed
        if mends := self.mends(typed):
            parse["corrected"] = spelling.corrected(query, offsets, mends)
            words, offsets = spelling.mended(typed, mends), spelling.mended_offsets(offsets, mends)
        tagged = self.tag(words, query)
        detected = self.overrides.relations(words, *self.relations.detect(words, tagged))
        parse["explicit"], parse["implicit"] = map(_rounded, detected)
        slots = [slot for slot, _ in tagged]
        linked = list(zip(slots, self.linker.link(words, slots, query), strict=True))
        parse["slots"] = [_slot(query, offsets, *each) for each in linked]
        reading = Reading(parse, typed, words, offsets, slots, self.quantities.find(query, parse["slots"]))
        parse["quantities"] = [found.to_dict() for found in reading.quantities]
        if self.forecaster:
            bounding = {at for found in reading.quantities if found.bounded for at in reading.words_in(found)}
            forecast = reading.forecast = self.forecaster.forecast(*self.sought(reading, bounding))
            parse["likely"] = self.forecaster.likely(forecast)
            for at, (slot, links) in enumerate(linked):
                if slot.label == self.forecaster.center and tuple(words) not in self.linker.rules.pins:
                    named = words[slot.first : slot.last]
                    told = by_telling_words(named, links, forecast, self.forecaster, self.speech.stop_words)
                    parse["slots"][at] = (
                        parse["slots"][at] if told is links else _slot(query, offsets, slot, told)
                    )
        return reading

    def sought(self, reading: Reading, without: set[int]) -> tuple[list[str], Sequence[str]]:
        """The words that say what is looked for, and the logged query whose clicks count for it.

        Aliases, pins and words never to match overrule what the clicks taught of the same words.
        """
        rules, words = self.linker.rules, reading.words
        pinned, center = tuple(words) in rules.pins, self.domain["center"]["name"]
        if any(slot.label == center for slot in reading.slots):
            # The small words of a question about a named thing are no part of what is looked for.
            named = {at for first, last, _ in reading.slots for at in range(first, last)}
            small = {at for at, word in enumerate(words) if word in self.speech.stop_words}
            without = without | (small - named)
        if not pinned and rules.words.isdisjoint(words):
            return [word for at, word in enumerate(words) if at not in without], reading.typed
        meant = [[] if rules.phrases.get(word) == [] else [word] for word in words]
        for (first, last, _), linked in zip(reading.slots, reading.parse["slots"], strict=True):
            if linked["value"] and (pinned or not rules.words.isdisjoint(words[first:last])):
                meant[first:last] = [words_of(linked["value"]), *[[]] * (last - first - 1)]
        sought = [word for at, each in enumerate(meant) if at not in without for word in each]
        return sought, sought

    def mends(self, words: Sequence[str]) -> list[Mend]:
        """The speller's, but for what the config, a fix, the tagger's cues or the lexicon knows as it was typed."""
        mends, rules = self.speller.mends(words) if self.speller else [], self.linker.rules
        if not mends or tuple(words) in rules.pins:
            return []

        cues = self.tagger.features.cues.labels.keys() if self.tagger and self.tagger.features.cues else set()

        def is_known(mend: Mend) -> bool:
            typed = words[mend.first : mend.last]
            respaces = "".join(typed) == "".join(mend.words)
            return not (rules.words.isdisjoint(typed) and cues.isdisjoint(typed)) or (
                not respaces and self.lexicon.key_of(typed) is not None
            )

        return [mend for mend in mends if not is_known(mend)]

    def tag(self, words: Sequence[str], typed: str = "") -> Tagged:
        """The tagger's slots with their probabilities, as the aliases and fixes leave them."""
        return self.overrides.apply(words, self.tagger.tag(words), typed) if self.tagger else []

    def settings(self) -> dict[str, Any]:
        """What `model.json` holds of the parser."""
        return {"domain": self.domain, "speech": asdict(self.speech), "tagger": self.tagger is not None}

    def to_files(self) -> Files:
        files = self.lexicon.to_files() | self.relations.to_files() | self.links.to_files()
        for part in (self.quantity_facts, self.search, self.tagger, self.speller, self.forecaster):
            files |= part.to_files() if part else {}
        return files

    @staticmethod
    def from_files(read: Read) -> Parser:
        return Parser.from_folder(ModelFolder(read), Fixes())

    @staticmethod
    def from_folder(folder: ModelFolder, fixes: Fixes | None = None) -> Parser:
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
        speller = Speller.from_files(read) if SPELLING_FILE in header["files"] else None
        forecaster = Forecaster.from_files(read) if LIKELY_FILE in header["files"] else None
        search = SearchFacts.from_files(read) if SEARCH_FILE in header["files"] else SearchFacts()
        return Parser(
            header["domain"],
            speech,
            lexicon,
            tagger,
            relations,
            links,
            facts,
            fixes,
            speller,
            forecaster,
            search,
        )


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
