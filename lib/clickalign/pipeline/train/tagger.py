"""Training the slot tagger, and adapting it to unlabelled sentences."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import pycrfsuite
from pyspark.sql import SparkSession

from clickalign.config.settings import TaggerSettings
from clickalign.errors import UserError
from clickalign.model.example import UNTAGGED, Example, tags_of
from clickalign.model.tagger import Tagger
from clickalign.model.tagger_features import TaggerFeatures
from clickalign.pipeline.spark.batches import spread
from clickalign.pipeline.train.draws import keyed, unseen

# A feature seen once is mostly a rare name, and would be most of the model.
FEWEST_SIGHTINGS = 2


def train_tagger(
    examples: Sequence[Example], features: TaggerFeatures, settings: TaggerSettings, seed: int
) -> Tagger:
    """CRFsuite has no weights, so an example of weight 3 is given three times."""
    if not any(example.slots for example in examples):
        raise UserError(
            "No query has a slot to learn from. The label stage's counts in run.json say why; "
            "a log of keyword queries needs examples.mined set to all."
        )
    parameters = {"c1": settings.l1, "c2": settings.l2, "max_iterations": settings.iterations}
    parameters |= {
        "feature.possible_transitions": True,
        "feature.minfreq": FEWEST_SIGHTINGS * bool(features.cues),
    }
    trainer = pycrfsuite.Trainer("lbfgs", parameters, verbose=False)
    for example in examples:
        if example.origin in UNTAGGED:
            continue
        tags = tags_of(len(example.words), example.slots)
        for copy in range(max(1, round(example.weight))):
            chance = keyed(seed, "tagger", copy, *example.words)
            # Hiding known names teaches the tagger to find those that the catalog lacks.
            hidden = {slot[:2] for slot in example.slots if chance.random() < settings.dropout}
            trainer.append(features.of(unseen(example.words, chance), hidden), tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/crf")
        return Tagger(Path(folder, "crf").read_bytes(), features)


def adaptation_examples(
    spark: SparkSession,
    tagger: Tagger,
    prior: Sequence[Example],
    sentences: Sequence[list[str]],
    prior_weight: float,
) -> list[Example]:
    """MAP adaptation by merging counts: the sentences with the tagger's own labels, beside the mined prior."""
    weight = 1 / prior_weight if prior_weight else 1
    tagged = spread(
        spark, lambda words: Example(words, tagger.slots(words), None, "adaptation", weight), sentences
    )
    return [*prior, *tagged] if prior_weight else tagged
