"""Training the relation detector: the 2015 paper's three classifiers, the default one, and supervised ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from clickalign.config.settings import ClassifierSettings
from clickalign.errors import UserError
from clickalign.model.classifier import Classifier
from clickalign.model.example import UNTAGGED, Example
from clickalign.model.relations import EXPLICIT, IMPLICIT, NOTHING, RelationDetector, RelationFeatures
from clickalign.model.tagger import Tagger
from clickalign.pipeline.spark.batches import map_rows, spread
from clickalign.pipeline.train.gate import gate_threshold, is_set_aside
from clickalign.pipeline.train.lessons import Lessons
from clickalign.pipeline.train.spark_ml import ROWS, fit_classifier
from clickalign.pipeline.train.stored import from_row

THRESHOLD = 0.5


@dataclass(frozen=True)
class RelationTrainer:
    spark: SparkSession
    features: RelationFeatures
    settings: ClassifierSettings
    seed: int

    def on_words(self, explicit: Sequence[Example], implicit: Sequence[Example]) -> RelationDetector:
        """One of the 2015 paper's classifiers, from its two datasets."""
        if self.settings.method == "majority":
            return self._majority(implicit)
        if self.settings.method == "explicit":
            return self._fit(explicit, "explicit")
        detector = self._fit(implicit, "implicit")
        if self.settings.method == "implicit":
            return detector
        asked = spread(self.spark, lambda example: list(detector.detect(example.words, [])[1]), explicit)
        return self._fit(
            [e._replace(implicit=labels) for e, labels in zip(explicit, asked, strict=True)], "both"
        )

    def supervised(self, labelled: Sequence[Example], prior: RelationDetector | None) -> RelationDetector:
        """From human labels. With a `prior`, its predictions are extra features."""
        features = replace(self.features, prior=prior.classifier if prior else None)
        return replace(self, features=features)._fit(labelled, "both")

    def on_tags(
        self, examples: Sequence[Example], folded: DataFrame | None, tagger: Tagger, lessons: Lessons
    ) -> RelationDetector:
        """From the examples and the whole log's `folded` patterns, with labels in place of their slots.

        Some logged queries are set aside to place the gate.
        """
        features, seed = self.features, self.seed

        def as_rows(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
            if not is_set_aside(example := from_row(row), seed):
                yield _as_row(lessons.roughened(example), features, "implicit")

        known = (e for e in examples if e.implicit is not None and not is_set_aside(e, seed))
        taught = [lessons.tagged(e, tagger) if e.origin in UNTAGGED else lessons.roughened(e) for e in known]
        detector = self._fit(taught, "implicit", None if folded is None else map_rows(folded, as_rows, ROWS))
        if NOTHING in detector.thresholds:
            aside = [example for example in examples if is_set_aside(example, seed)]
            detector.thresholds[NOTHING] = gate_threshold(aside, detector, tagger)
        return detector

    def _fit(
        self, examples: Sequence[Example], kinds: str, more: DataFrame | None = None
    ) -> RelationDetector:
        table = pa.Table.from_pylist([_as_row(example, self.features, kinds) for example in examples], ROWS)
        rows = self.spark.createDataFrame(table)
        classifier = fit_classifier(
            rows if more is None else rows.unionByName(more), self.settings, self.seed
        )
        _require(bool(classifier.labels), kinds)
        return RelationDetector(self.features, classifier, dict.fromkeys(classifier.labels, THRESHOLD))

    def _majority(self, implicit: Sequence[Example]) -> RelationDetector:
        """The baseline: every query asks for the commonest relation."""
        counts = Counter(label for example in implicit for label in example.implicit or ())
        _require(bool(counts), "implicit")
        label = IMPLICIT + counts.most_common(1)[0][0]
        constant = Classifier([label], [], {"weights": np.zeros((0, 1)), "bias": np.array([10.0])})
        return RelationDetector(self.features, constant, {label: THRESHOLD})


def _as_row(example: Example, features: RelationFeatures, kinds: str) -> dict[str, Any]:
    labels = [EXPLICIT + slot.label for slot in example.slots if kinds != "implicit"]
    labels += [IMPLICIT + label for label in example.implicit or () if kinds != "explicit"]
    if features.tagged and not labels:
        labels = [NOTHING]
    return {"features": features.of(example.words, example.slots), "labels": labels, "weight": example.weight}


def _require(has_labels: bool, kinds: str) -> None:
    if not has_labels:
        raise UserError(
            f"No query got {'a' if kinds == 'both' else 'an ' + kinds} relation to learn from. The label stage's "
            "counts in run.json say why. A log of keyword queries needs label.keyword_weight above 0."
        )
