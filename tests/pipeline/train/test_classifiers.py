import random

import numpy as np
import pytest
from scipy.optimize import minimize

from clickalign.config.settings import ClassifierSettings
from clickalign.model.classifier import Classifier
from clickalign.pipeline.train import spark_ml
from clickalign.pipeline.train.problems import Row, as_matrix, reduce_problem

SETTINGS = ClassifierSettings(trees=3, depth=3, l2=1.0)


@pytest.fixture(scope="module")
def rows():
    chance, rows = random.Random(0), []
    for _ in range(300):
        words = set(chance.sample("abcdefghij", 4))
        rules = {"x": "a" in words and "b" not in words, "y": "c" in words or "d" in words}
        labels = [label for label, holds in rules.items() if holds != (chance.random() < 0.1)]
        rows.append(Row(sorted(words), labels, chance.choice([0.5, 1.0])))
    return rows


@pytest.fixture(scope="module")
def matrix(rows):
    return as_matrix(rows)


@pytest.fixture(scope="module")
def problems(matrix):
    return [reduce_problem(matrix, label, 100, 1000, seed=0) for label in range(2)]


def spark_scores(spark, model, problem):
    return [row["probability"][1] for row in model.transform(spark_ml.as_frame(spark, problem)).collect()]


def parser_scores(matrix, arrays, problems):
    """Of each problem's rows in turn, from the classifier as a model folder stores it."""
    files = Classifier(matrix.labels, matrix.features, arrays).to_files("c")
    classifier = Classifier.from_files(files.__getitem__, "c")
    return [
        classifier.scores([matrix.features[column] for column in problem.columns[row > 0]])[label]
        for label, problem in zip(matrix.labels, problems, strict=True)
        for row in problem.present.toarray()
    ]


def test_logistic_scores_equal_sparks(spark, matrix, problems):
    model = spark_ml.fit_logistic(spark, problems, SETTINGS)
    expected = spark_scores(spark, model, spark_ml.stacked(problems))
    assert np.std(expected) > 0.2
    assert parser_scores(matrix, spark_ml.export_logistic(model, problems), problems) == pytest.approx(
        expected
    )


def test_tree_scores_equal_sparks(spark, matrix, problems):
    models = spark_ml.fit_trees(spark, problems, SETTINGS, seed=0)
    expected = [score for pair in zip(models, problems, strict=True) for score in spark_scores(spark, *pair)]
    assert np.std(expected) > 0.2
    assert parser_scores(matrix, spark_ml.export_trees(models, problems), problems) == pytest.approx(expected)


def test_folded_and_stacked_labels_reach_the_optimum_of_separate_fits(spark, rows, matrix):
    classifier = spark_ml.fit_classifier(spark, rows, SETTINGS, seed=0)
    present = np.array([[feature in row.features for feature in matrix.features] + [1] for row in rows])
    for label in matrix.labels:
        sign = np.array([1 if label in row.labels else -1 for row in rows])

        def loss(w, sign=sign):
            return np.logaddexp(0, -sign * (present @ w)) @ [row.weight for row in rows] + w @ w / 2

        best = minimize(loss, np.zeros(present.shape[1])).x
        found = [classifier.scores(row.features)[label] for row in rows]
        assert found == pytest.approx(1 / (1 + np.exp(-present @ best)), abs=0.01)
