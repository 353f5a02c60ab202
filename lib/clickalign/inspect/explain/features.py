"""The features behind a parse, each with what it adds to a choice in log-odds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from clickalign.model.example import Slot, tags_of
from clickalign.model.parser import Parser
from clickalign.model.relations import RelationDetector
from clickalign.model.tagger import Tagger

SHOWN_FEATURES = 5
SHOWN_RELATIONS = 3


def features_behind(query: str, parser: Parser) -> dict[str, Any]:
    words = parser.read(query).words
    if not words:
        return {"words": [], "relations": []}
    slots = parser.tagger.slots(words) if parser.tagger else []
    return {
        "words": _behind_tags(parser.tagger, words, slots) if parser.tagger else [],
        "relations": _behind_relations(parser.relations, words, slots),
    }


def _behind_tags(tagger: Tagger, words: Sequence[str], slots: Sequence[Slot]) -> list[dict[str, Any]]:
    """Each word's tag against its nearest rival. The neighbours' tags weigh in too, and are not listed."""
    explained = []
    places = zip(
        words, tags_of(len(words), slots), tagger.features.of(words), tagger.marginals(words), strict=True
    )
    for word, tag, features, chances in places:
        rival = max(chances.keys() - {tag}, key=lambda other: (chances[other], other), default=tag)
        gains = {
            feature: times * tagger.gain(feature, tag, rival) for feature, times in Counter(features).items()
        }
        choice = {"word": word, "tag": tag, "probability": round(chances[tag], 4), "rival": rival}
        explained.append(choice | {"features": _strongest(gains)})
    return explained


def _behind_relations(
    detector: RelationDetector, words: Sequence[str], slots: Sequence[Slot]
) -> list[dict[str, Any]]:
    """What a label's log-odds lose without each feature, which holds for trees as for weights."""
    classifier, features = detector.classifier, set(detector.features.of(words, slots))
    scores, margins = classifier.scores(features), classifier.margins(features)
    losses = {feature: margins - classifier.margins(features - {feature}) for feature in features}
    ranked = sorted(enumerate(classifier.labels), key=lambda numbered: -scores[numbered[1]])
    return [
        {
            "label": label,
            "score": round(scores[label], 4),
            "threshold": round(detector.thresholds[label], 4),
            "features": _strongest({feature: float(lost[column]) for feature, lost in losses.items()}),
        }
        for rank, (column, label) in enumerate(ranked)
        if rank < SHOWN_RELATIONS or scores[label] >= detector.thresholds[label]
    ]


def _strongest(gains: Mapping[str, float]) -> dict[str, float]:
    strongest = sorted(gains, key=lambda feature: (-abs(gains[feature]), feature))[:SHOWN_FEATURES]
    return {feature: gain for feature in strongest if (gain := round(gains[feature], 2))}
