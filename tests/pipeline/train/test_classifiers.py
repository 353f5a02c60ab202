import random

import numpy as np
import pyarrow as pa
import pytest
from scipy.optimize import minimize

from clickalign.config.settings import ClassifierSettings
from clickalign.model.classifier import Classifier
from clickalign.pipeline.train import spark_ml
from clickalign.pipeline.train.problems import binary_rows, choose_features, folded

SETTINGS = ClassifierSettings(trees=3, depth=3, l2=1.0)


@pytest.fixture(scope="module")
def rows():
    chance, rows = random.Random(0), []
    for _ in range(600):
        words = set(chance.sample("abcdefghijkl", 4))
        rules = {"x": "a" in words and "b" not in words, "y": "c" in words or "d" in words}
        labels = [label for label, holds in rules.items() if holds != (chance.random() < 0.1)]
        rows.append({"features": sorted(words), "labels": labels, "weight": chance.choice([0.5, 1.0])})
    return rows


@pytest.fixture(scope="module")
def frame(spark, rows):
    return spark.createDataFrame(pa.Table.from_pylist(rows, spark_ml.ROWS))


def test_folded_and_stacked_labels_reach_the_optimum_of_separate_fits(frame, rows):
    classifier = spark_ml.fit_classifier(frame, SETTINGS, seed=0)
    present = np.array([[feature in row["features"] for feature in "abcdefghijkl"] + [1] for row in rows])
    for label in "xy":
        sign = np.array([1 if label in row["labels"] else -1 for row in rows])

        def loss(w, sign=sign):
            return np.logaddexp(0, -sign * (present @ w)) @ [row["weight"] for row in rows] + w @ w / 2

        best = minimize(loss, np.zeros(present.shape[1])).x
        found = [classifier.scores(row["features"])[label] for row in rows]
        assert found == pytest.approx(1 / (1 + np.exp(-present @ best)), abs=0.01)


def test_tree_scores_equal_sparks(frame, monkeypatch):
    """Of each problem's rows, from the classifier as a model folder stores it."""
    fitted, fit_trees = [], spark_ml.fit_trees

    def keeping(binary, problems, *rest):
        models = fit_trees(binary, problems, *rest)
        for number, model in enumerate(models):
            for row in model.transform(binary.where(f"problem = {number}")).collect():
                features = [
                    problems.features[column] for column in problems.columns[number][row["features"].indices]
                ]
                fitted.append((problems.labels[number], features, row["probability"][1]))
        return models

    monkeypatch.setattr(spark_ml, "fit_trees", keeping)
    files = spark_ml.fit_classifier(frame, SETTINGS.model_copy(update={"algorithm": "gbt"}), seed=0).to_files(
        "c"
    )
    classifier, expected = Classifier.from_files(files.__getitem__, "c"), [score for *_, score in fitted]
    assert np.std(expected) > 0.2
    assert [classifier.scores(features)[label] for label, features, _ in fitted] == pytest.approx(expected)


def test_a_label_keeps_its_telling_features_and_the_same_rows_whatever_the_partitions(frame, rows):
    problems = choose_features(folded(frame), 2)
    assert [[problems.features[column] for column in own[1:]] for own in problems.columns] == [
        list("ab"),
        list("cd"),
    ]
    one, five = (binary_rows(folded(frame.repartition(n)), problems, 200, True, 0).collect() for n in (1, 5))
    assert one == five and len(one) == pytest.approx(2 * 200, rel=0.2)
    assert sum(row["weight"] for row in one) == pytest.approx(
        2 * sum(row["weight"] for row in rows), rel=0.15
    )


@pytest.mark.parametrize("kept", ["size(labels) = 0", "false"])
def test_rows_with_no_label_give_a_classifier_with_none(frame, kept):
    assert spark_ml.fit_classifier(frame.where(kept), SETTINGS, seed=0).labels == []
