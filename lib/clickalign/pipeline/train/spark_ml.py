"""Fitting Spark ML models for all labels, and exporting them to plain arrays."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark.ml.classification import (
    GBTClassificationModel,
    GBTClassifier,
    LogisticRegression,
    LogisticRegressionModel,
)
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.config.settings import ClassifierSettings
from clickalign.model.classifier import Classifier
from clickalign.model.files import Arrays
from clickalign.pipeline.train.problems import Problems, binary_rows, choose_features, folded

# The features and about the rows that one label's problem keeps. Spark's trees make every row dense.
PROBLEM_SIZE = {"logistic": (6_000, 8_000), "gbt": (150, 12_000)}
# Past this many distinct rows, a problem's rows grow with their cube root.
GROWS_FROM = 50_000
ITERATIONS = 60
# Each further partition adds a task, and the second a shuffle, to every step of the optimiser.
ROWS_PER_PARTITION = 200_000
TREE_STEP = 0.3
ROWS = pa.schema({"features": pa.list_(pa.string()), "labels": pa.list_(pa.string()), "weight": pa.float64()})


def fit_classifier(rows: DataFrame, settings: ClassifierSettings, seed: int) -> Classifier:
    """From rows with the columns of `ROWS`. It has no label if no row has one."""
    most_features, most_rows = PROBLEM_SIZE[settings.algorithm]
    distinct = folded(rows).cache()
    problems = choose_features(distinct, most_features)
    most_rows = round(most_rows * max(1, problems.rows / GROWS_FROM) ** (1 / 3))
    if not problems.labels:
        distinct.unpersist()
        return Classifier([], [], {"weights": np.zeros((0, 0)), "bias": np.zeros(0)})
    binary = binary_rows(distinct, problems, most_rows, settings.algorithm == "logistic", seed).cache()
    # The first feature is the one that every row has.
    used = np.unique(np.concatenate(problems.columns))[1:]
    columns = [np.searchsorted(used, own[1:]) for own in problems.columns]
    if settings.algorithm == "logistic":
        size = len(columns) * min(most_rows, problems.rows)
        model = fit_logistic(binary.coalesce(1 + size // ROWS_PER_PARTITION), problems, settings)
        arrays = export_logistic(model, columns, len(used))
    else:
        arrays = export_trees(fit_trees(binary, problems, settings, seed), columns)
    for cached in (binary, distinct):
        cached.unpersist()
    return Classifier(problems.labels, [problems.features[column] for column in used], arrays)


def fit_logistic(
    stacked: DataFrame, problems: Problems, settings: ClassifierSettings
) -> LogisticRegressionModel:
    """No row touches two labels' columns, so one fit finds every label's optimum.

    A step of the optimiser is then one Spark job, where a loop over the labels needs one for each.
    """
    estimator = LogisticRegression(
        family="binomial",
        weightCol="weight",
        regParam=settings.l2 / (problems.weight * len(problems.labels)),
        fitIntercept=False,
        standardization=False,
        maxIter=ITERATIONS,
        tol=1e-9,
    )
    return estimator.fit(stacked)


def export_logistic(
    model: LogisticRegressionModel, columns: Sequence[NDArray[np.intp]], features: int
) -> Arrays:
    blocks = np.split(model.coefficients.toArray(), np.cumsum([len(own) + 1 for own in columns])[:-1])
    weights = np.zeros((features, len(columns)))
    for label, (own, block) in enumerate(zip(columns, blocks, strict=True)):
        weights[own, label] = block[1:]
    return {"weights": weights, "bias": np.array([block[0] for block in blocks])}


def fit_trees(
    binary: DataFrame, problems: Problems, settings: ClassifierSettings, seed: int
) -> list[GBTClassificationModel]:
    """Side by side, since one small fit leaves the cores idle between its jobs."""

    def fit(problem: int) -> GBTClassificationModel:
        estimator = GBTClassifier(
            weightCol="weight",
            maxIter=settings.trees,
            maxDepth=settings.depth,
            stepSize=TREE_STEP,
            maxBins=2,
            seed=seed,
        )
        # With so few features, most rows are equal again.
        equal = binary.where(F.col("problem") == problem).coalesce(1).groupBy("features", "label")
        rows = equal.agg(F.sum("weight").alias("weight")).cache()
        model = estimator.fit(rows)
        rows.unpersist()
        return model

    with ThreadPoolExecutor(2 * binary.sparkSession.sparkContext.defaultParallelism) as pool:
        return list(pool.map(fit, range(len(problems.labels))))


def export_trees(models: Sequence[GBTClassificationModel], columns: Sequence[NDArray[np.intp]]) -> Arrays:
    """Reads each model's description, which is one call to the JVM where its nodes are thousands."""
    feature: list[int] = []
    children: list[tuple[int, int]] = []
    margin: list[float] = []

    def add(steps: Iterator[tuple[str, str]], own: NDArray[np.intp], scale: float) -> tuple[int, int]:
        node, (split, leaf) = len(feature), next(steps)
        feature.append(own[int(split) - 1] if split else -1)
        children.append((node, node))
        margin.append(float(leaf or 0) * scale)
        if not split:
            return node, 0
        absent, present = add(steps, own, scale), add(steps, own, scale)
        children[node] = absent[0], present[0]
        return node, 1 + max(absent[1], present[1])

    trees = []
    for label, (model, own) in enumerate(zip(models, columns, strict=True)):
        steps = iter(re.findall(r"If \(feature (\d+) <=|Predict: (\S+)", model.toDebugString))
        # Spark's loss doubles the margin.
        trees += [(label, *add(steps, own, 2 * weight)) for weight in model.treeWeights]
    labels, roots, depths = np.array(trees).T
    nodes: Arrays = {"feature": np.array(feature), "children": np.array(children), "margin": np.array(margin)}
    return nodes | {"label": labels, "root": roots, "depth": np.array(depths.max())}
