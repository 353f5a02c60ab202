"""The slot tagger: a linear-chain CRF over words and, if wanted, the lexicon."""

import json
import math
import threading
from collections.abc import Sequence
from typing import Any

import pycrfsuite

from clickalign.model.cues import Cues
from clickalign.model.example import Slot, slots_of
from clickalign.model.files import Files, Read, dump_json
from clickalign.model.lexicon import Lexicon
from clickalign.model.tagger_features import TaggerFeatures
from clickalign.text.speech import Speech


class Tagger:
    def __init__(self, crf: bytes, features: TaggerFeatures) -> None:
        self.crf, self.features = crf, features
        self.engine = pycrfsuite.Tagger()
        self.engine.open_inmemory(crf)
        # The engine holds the current query between calls.
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self.crf, self.features)

    def tag(self, words: Sequence[str]) -> list[tuple[Slot, float]]:
        """Each slot, and the probability of its least certain word."""
        features = self.features.of(words)
        with self._lock:
            tags = self.engine.tag(features)
            marginal = self.engine.marginal
            return [(s, min([marginal(tags[i], i) for i in range(s.first, s.last)])) for s in slots_of(tags)]

    def slots(self, words: Sequence[str]) -> list[Slot]:
        return [slot for slot, _ in self.tag(words)]

    def marginals(self, words: Sequence[str]) -> list[dict[str, float]]:
        """For each word, the probability of every tag."""
        with self._lock:
            self.engine.set(self.features.of(words))
            tags = self.engine.labels()
            return [{tag: self.engine.marginal(tag, i) for tag in tags} for i in range(len(words))]

    def gain(self, feature: str, tag: str, rival: str) -> float:
        """The feature's weight for one tag less that for another: their log-odds for a lone word with only it."""
        with self._lock:
            self.engine.set([[feature]])
            return math.log(self.engine.marginal(tag, 0) / self.engine.marginal(rival, 0))

    def to_files(self) -> Files:
        cues = self.features.cues
        settings = {"gazetteer": self.features.lexicon is not None, "cues": cues is not None}
        files = {"tagger/model.crfsuite": self.crf, "tagger/tagger.json": dump_json(settings)}
        return files | (cues.to_files() if cues else {})

    @staticmethod
    def from_files(read: Read, lexicon: Lexicon, speech: Speech) -> Tagger:
        settings = json.loads(read("tagger/tagger.json"))
        cues = Cues.from_files(read) if settings.get("cues") else None
        features = TaggerFeatures(lexicon if settings["gazetteer"] else None, speech, cues)
        return Tagger(read("tagger/model.crfsuite"), features)
