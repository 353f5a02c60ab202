"""Fitting Spark ML models for all labels, and exporting them to plain arrays."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
from pyspark.ml.classification import (
    GBTClassificationModel,
    GBTClassifier,
    LogisticRegression,
    LogisticRegressionModel,
)
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import DoubleType, StructType
from scipy import sparse

from clickalign.config.settings import ClassifierSettings
from clickalign.model.classifier import Classifier
from clickalign.model.files import Arrays
from clickalign.pipeline.spark.batches import distribute
from clickalign.pipeline.train.problems import Problem, Row, as_matrix, reduce_problem

# The most features and rows that one label's problem keeps. Spark's trees make every row dense.
PROBLEM_SIZE = {"logistic": (6_000, 12_000), "gbt": (150, 4_000)}
# Past this many examples, the trees' problem grows with them.
TREES_GROW_FROM = 50_000
ITERATIONS = 60
TREE_STEP = 0.3
_SCHEMA = StructType().add("features", VectorUDT()).add("label", DoubleType()).add("weight", DoubleType())


def fit_classifier(
    spark: SparkSession, rows: Sequence[Row], settings: ClassifierSettings, seed: int
) -> Classifier:
    matrix = as_matrix(rows)
    growth = max(1, len(rows) / TREES_GROW_FROM) if settings.algorithm == "gbt" else 1
    features, most_rows = (round(size * growth) for size in PROBLEM_SIZE[settings.algorithm])
    problems = [
        reduce_problem(matrix, label, features, most_rows, seed) for label in range(len(matrix.labels))
    ]
    used = np.unique(np.concatenate([problem.columns for problem in problems]))
    problems = [problem._replace(columns=np.searchsorted(used, problem.columns)) for problem in problems]
    if settings.algorithm == "logistic":
        arrays = export_logistic(fit_logistic(spark, problems, settings), problems)
    else:
        arrays = export_trees(fit_trees(spark, problems, settings, seed), problems)
    return Classifier(matrix.labels, [matrix.features[column] for column in used], arrays)


def as_frame(spark: SparkSession, problem: Problem, partitions: int = 1) -> DataFrame:
    present = problem.present
    present.sort_indices()
    rows, bounds = present.shape[0], pa.array(present.indptr, pa.int32())
    vectors = pa.StructArray.from_arrays(
        [
            pa.repeat(pa.scalar(0, pa.int8()), rows),
            pa.repeat(pa.scalar(present.shape[1], pa.int32()), rows),
            pa.ListArray.from_arrays(bounds, pa.array(present.indices, pa.int32())),
            pa.ListArray.from_arrays(bounds, pa.array(present.data, pa.float64())),
        ],
        ["type", "size", "indices", "values"],
    )
    table = pa.table([vectors, problem.positive.astype(float), problem.weights], _SCHEMA.names)
    return distribute(spark, table, _SCHEMA, partitions)


def stacked(problems: Sequence[Problem]) -> Problem:
    """All labels as one problem, each with columns of its own and a last one for its intercept.

    No row touches two labels' columns, so one fit finds every label's optimum, and a step of the optimiser is
    one Spark job where a loop over labels needs one each.
    """
    blocks = [sparse.hstack([p.present, np.ones((len(p.weights), 1))]) for p in problems]
    present = sparse.csr_array(sparse.block_diag(blocks, format="csr"))
    positive, weights = (
        np.concatenate([p.positive for p in problems]),
        np.concatenate([p.weights for p in problems]),
    )
    return Problem(np.arange(present.shape[1]), present, positive, weights)


def fit_logistic(
    spark: SparkSession, problems: Sequence[Problem], settings: ClassifierSettings
) -> LogisticRegressionModel:
    problem = stacked(problems)
    estimator = LogisticRegression(
        family="binomial",
        weightCol="weight",
        regParam=settings.l2 / problem.weights.sum(),
        fitIntercept=False,
        standardization=False,
        maxIter=ITERATIONS,
        tol=1e-9,
    )
    # A fixed count, because the order of the sums decides the last digits of the weights.
    return estimator.fit(as_frame(spark, problem, partitions=2))


def export_logistic(model: LogisticRegressionModel, problems: Sequence[Problem]) -> Arrays:
    blocks = np.split(model.coefficients.toArray(), np.cumsum([len(p.columns) + 1 for p in problems])[:-1])
    weights = np.zeros((1 + max(p.columns.max() for p in problems), len(problems)))
    for label, (problem, block) in enumerate(zip(problems, blocks, strict=True)):
        weights[problem.columns, label] = block[:-1]
    return {"weights": weights, "bias": np.array([block[-1] for block in blocks])}


def fit_trees(
    spark: SparkSession, problems: Sequence[Problem], settings: ClassifierSettings, seed: int
) -> list[GBTClassificationModel]:
    """Side by side, since one small fit leaves the cores idle between its jobs."""

    def fit(problem: Problem) -> GBTClassificationModel:
        estimator = GBTClassifier(
            weightCol="weight",
            maxIter=settings.trees,
            maxDepth=settings.depth,
            stepSize=TREE_STEP,
            maxBins=2,
            seed=seed,
        )
        frame = as_frame(spark, problem).cache()
        model = estimator.fit(frame)
        frame.unpersist()
        return model

    with ThreadPoolExecutor(2 * spark.sparkContext.defaultParallelism) as pool:
        return list(pool.map(fit, problems))


def export_trees(models: Sequence[GBTClassificationModel], problems: Sequence[Problem]) -> Arrays:
    """Reads each model's description, which is one call to the JVM where its nodes are thousands."""
    feature: list[int] = []
    children: list[tuple[int, int]] = []
    margin: list[float] = []

    def add(steps: Iterator[tuple[str, str]], problem: Problem, scale: float) -> tuple[int, int]:
        node, (split, leaf) = len(feature), next(steps)
        feature.append(problem.columns[int(split)] if split else -1)
        children.append((node, node))
        margin.append(float(leaf or 0) * scale)
        if not split:
            return node, 0
        absent, present = add(steps, problem, scale), add(steps, problem, scale)
        children[node] = absent[0], present[0]
        return node, 1 + max(absent[1], present[1])

    trees = []
    for label, (model, problem) in enumerate(zip(models, problems, strict=True)):
        steps = iter(re.findall(r"If \(feature (\d+) <=|Predict: (\S+)", model.toDebugString))
        # Spark's loss doubles the margin.
        trees += [(label, *add(steps, problem, 2 * weight)) for weight in model.treeWeights]
    labels, roots, depths = np.array(trees).T
    nodes: Arrays = {"feature": np.array(feature), "children": np.array(children), "margin": np.array(margin)}
    return nodes | {"label": labels, "root": roots, "depth": np.array(depths.max())}
