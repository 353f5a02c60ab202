"""The relation detector: a query's features, and the labels that the classifier's scores amount to."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from clickalign.model.classifier import Classifier
from clickalign.model.cues import Cues
from clickalign.model.example import Slot, delexicalised
from clickalign.model.files import Files, Read, dump_json
from clickalign.model.lexicon import Lexicon
from clickalign.text.speech import Speech

EXPLICIT, IMPLICIT = "explicit:", "implicit:"
NOTHING = "nothing"
"""The label of a query that asks for no relation."""
STEM = 4


def ngrams(words: Sequence[str]) -> list[str]:
    padded = ["^", *words, "$"]
    pairs = [f"{a} {b}" for a, b in pairwise(padded)]
    return [*words, *pairs, *[f"{a} {b}" for a, b in zip(pairs, padded[2:], strict=False)]]


@dataclass(frozen=True)
class RelationFeatures:
    speech: Speech
    tagged: bool
    """Whether the query is read with its slots replaced by their labels."""
    lexicon: Lexicon | None
    prior: Classifier | None = None
    """An unsupervised classifier whose predictions are features too."""
    cues: Cues | None = None

    def of(self, words: Sequence[str], slots: Sequence[Slot]) -> list[str]:
        if self.tagged:
            nouns = self.speech.nouns
            pattern = delexicalised(words, slots)
            features = ngrams([word if word[0] == "[" else word[: STEM + 2] for word in pattern])
            features += [f"~{word[:STEM]}" for word in pattern if word[0] != "["]
            features.append(f"slots={min(len(slots), 2)} noun={not nouns.isdisjoint(pattern)}")
            if self.cues:
                features += _cued(self.cues, pattern)
        else:
            features = ngrams(words)
            if self.lexicon is not None:
                features += _gazetteer(self.lexicon, words)
        if self.prior is not None:
            scores = self.prior.scores(features)
            features += [
                f"prior {label}>{cut}" for cut in (0.2, 0.5, 0.8) for label in scores if scores[label] > cut
            ]
        return features


def _cued(cues: Cues, pattern: Sequence[str]) -> list[str]:
    """These carry what one of a relation's words teaches over to its others."""
    asked = cues.asked(pattern)
    features = [f"asks {asked}", f"asks {asked} ^ {pattern[0]}"]
    return features + [f"cue {cues.labels[word]}" for word in pattern if word in cues.labels]


def _gazetteer(lexicon: Lexicon, words: Sequence[str]) -> list[str]:
    """The weighted gazetteer in steps: how likely each longest name is to be of each type."""
    features, reach = [], 0
    for first, last, key in sorted(
        lexicon.mentions(words), key=lambda mention: (mention.first, -mention.last)
    ):
        if last > reach and (link := lexicon.link_step.item(key)) not in (0, 1):
            reach = last
            for sense in lexicon.senses(lexicon.arrays["signature"].item(key)):
                kind = f"gazetteer {sense.relation}"
                features.append(f"{kind} share{sense.share} link{link}")
                features.append(f"{kind} rank{sense.rank} size{min(last - first, 3)} form{sense.form}")
    return features


@dataclass(frozen=True)
class RelationDetector:
    features: RelationFeatures
    classifier: Classifier
    thresholds: dict[str, float]

    def detect(
        self, words: Sequence[str], slots: Sequence[tuple[Slot, float]]
    ) -> tuple[dict[str, float], dict[str, float]]:
        """The explicit and the implicit relations, with their scores."""
        scores = self.classifier.scores(self.features.of(words, [slot for slot, _ in slots]))
        chosen = {label: score for label, score in scores.items() if score >= self.thresholds[label]}
        if not self.features.tagged:
            return _of_kind(EXPLICIT, chosen), _of_kind(IMPLICIT, chosen)
        explicit: dict[str, float] = {}
        for slot, score in slots:
            explicit[slot.label] = max(score, explicit.get(slot.label, 0.0))
        if NOTHING in chosen:
            return explicit, {}
        scores.pop(NOTHING, None)
        if scores and not chosen:
            likeliest = max(scores, key=scores.__getitem__)
            chosen = {likeliest: scores[likeliest]}
        return explicit, _of_kind(IMPLICIT, chosen)

    def ranking(self, words: Sequence[str], slots: Sequence[Slot]) -> list[str]:
        """Every relation that can be asked for, the likeliest first."""
        scores = _of_kind(IMPLICIT, self.classifier.scores(self.features.of(words, slots)))
        return sorted(scores, key=lambda relation: -scores[relation])

    def to_files(self) -> Files:
        features = self.features
        settings = {
            "tagged": features.tagged,
            "gazetteer": features.lexicon is not None,
            "prior": features.prior is not None,
            "cues": features.cues is not None,
            "thresholds": self.thresholds,
        }
        files = {"relations/relations.json": dump_json(settings)} | self.classifier.to_files(
            "relations/classifier"
        )
        files |= features.cues.to_files() if features.cues else {}
        return files | (features.prior.to_files("relations/prior") if features.prior else {})

    @staticmethod
    def from_files(read: Read, lexicon: Lexicon, speech: Speech) -> RelationDetector:
        settings = json.loads(read("relations/relations.json"))
        prior = Classifier.from_files(read, "relations/prior") if settings["prior"] else None
        cues = Cues.from_files(read) if settings.get("cues") else None
        features = RelationFeatures(
            speech, settings["tagged"], lexicon if settings["gazetteer"] else None, prior, cues
        )
        return RelationDetector(
            features, Classifier.from_files(read, "relations/classifier"), settings["thresholds"]
        )


def _of_kind(kind: str, scores: dict[str, float]) -> dict[str, float]:
    return {label.removeprefix(kind): score for label, score in scores.items() if label.startswith(kind)}
