"""The score above which a query asks for nothing."""

from collections.abc import Sequence

import numpy as np

from clickalign.model.example import LOOKALIKE, MINED, OFF_DOMAIN, UNNAMED, Example
from clickalign.model.relations import NOTHING, RelationDetector
from clickalign.model.tagger import Tagger
from clickalign.pipeline.train.draws import lot_of

EVEN = 0.5
SET_ASIDE = 1 / 8
_INSIDE, _OUTSIDE = (MINED, UNNAMED), (OFF_DOMAIN, LOOKALIKE)
# Past this share of the queries on other subjects, a point more of them costs this many points of refusals.
MOST_ANSWERED, EXCESS_COST = 0.06, 5
# With fewer of either kind, a share of them is one query's score.
FEWEST_INSIDE, FEWEST_OUTSIDE = 30, 100


def is_set_aside(example: Example, seed: int) -> bool:
    return example.origin in _INSIDE + _OUTSIDE and lot_of(seed, "aside", *example.words) < SET_ASIDE


def gate_threshold(aside: Sequence[Example], detector: RelationDetector, tagger: Tagger) -> float:
    def scores(origins: Sequence[str]) -> list[float]:
        queries = (example.words for example in aside if example.origin in origins)
        features = (detector.features.of(words, tagger.slots(words)) for words in queries)
        return [detector.classifier.scores(each)[NOTHING] for each in features]

    outside = scores(_OUTSIDE)
    return least_errors(scores(_INSIDE) if len(outside) >= FEWEST_OUTSIDE else [], outside)


def least_errors(inside: Sequence[float], outside: Sequence[float]) -> float:
    """From the scores for "nothing" of queries inside the domain and outside it: the least cost of both kinds of error.

    Of equals it takes the most lenient, as live queries have wordings that the log has not.
    """
    if len(inside) < FEWEST_INSIDE or len(outside) < FEWEST_OUTSIDE:
        return EVEN
    candidates = np.linspace(0.05, 0.95, 19)
    refused = (np.array(inside)[:, None] >= candidates).mean(axis=0)
    answered = (np.array(outside)[:, None] < candidates).mean(axis=0)
    errors = refused + EXCESS_COST * np.maximum(0, answered - MOST_ANSWERED)
    return float(candidates[np.lexsort((-candidates, errors.round(2)))[0]].round(2))
