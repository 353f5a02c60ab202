"""Training all relations, beside a plain loop of Spark ML fits on the same features."""

from functools import partial

import numpy as np
from finished import arguments_for, finished_run, timed
from measure import print_table
from pyspark.ml.classification import GBTClassifier, LogisticRegression
from pyspark.ml.feature import CountVectorizer
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from clickalign.config.settings import ClassifierSettings
from clickalign.model.relations import RelationFeatures
from clickalign.pipeline.spark.batches import map_rows, sample
from clickalign.pipeline.train.spark_ml import ITERATIONS, ROWS, TREE_STEP, fit_classifier
from clickalign.run.work import Work

# Spark's trees make every row dense, so the plain loop cannot afford more.
PLAIN_FEATURES = {"logistic": 2**18, "gbt": 2_000}


def labelled_rows(work: Work, held_out: bool, size: int) -> DataFrame:
    features = RelationFeatures(work.speech, False, work.lexicon)

    def as_row(query: dict) -> list[dict]:
        labels = query["slots"] + [f"{query['asked']}?"] * bool(query["asked"])
        return [
            {"features": sorted(set(features.of(query["text"].split(), []))), "labels": labels, "weight": 1.0}
        ]

    queries = work.table("queries").where((F.col("held_out") == held_out) & F.col("not_in_explicit").isNull())
    drawn = sample(queries.selectExpr("text", "slots.slot as slots", "asked.relation as asked"), size, 0)
    spread = drawn.repartition(work.spark.sparkContext.defaultParallelism)
    return work.save(f"rows-{held_out}", map_rows(spread, as_row, ROWS))


def plain_loop(train: DataFrame, test: DataFrame, labels: list[str], settings: ClassifierSettings):
    """The seconds to vectorise, the seconds to fit, and a column of predictions for each label."""
    counter = CountVectorizer(inputCol="features", outputCol="vector", minDF=2)
    counter.setVocabSize(PLAIN_FEATURES[settings.algorithm])
    counting, vectoriser = timed(lambda: counter.fit(train))
    vectors = vectoriser.transform(train).cache()
    vectorising, size = timed(vectors.count)
    estimator = (
        LogisticRegression(regParam=settings.l2 / size, standardization=False, maxIter=ITERATIONS)
        if settings.algorithm == "logistic"
        else GBTClassifier(maxIter=settings.trees, maxDepth=settings.depth, stepSize=TREE_STEP, maxBins=2)
    )
    estimator.setFeaturesCol("vector")
    fitting, predicted = 0.0, []
    for label in labels:
        binary = vectors.withColumn("label", F.array_contains("labels", label).cast("double"))
        seconds, model = timed(partial(estimator.fit, binary))
        fitting += seconds
        predictions = model.transform(vectoriser.transform(test)).select("prediction").collect()
        predicted.append([row[0] > 0 for row in predictions])
    vectors.unpersist()
    return counting + vectorising, fitting, np.array(predicted).T


def f1(predicted: np.ndarray, rows: list[Row], labels: list[str]) -> float:
    gold = np.array([[label in row.labels for label in labels] for row in rows])
    return float(200 * (predicted & gold).sum() / (predicted.sum() + gold.sum()))


def main() -> None:
    parser = arguments_for(__doc__)
    parser.add_argument("--examples", type=int, default=200_000)
    parser.add_argument("--algorithms", nargs="+", default=list(PLAIN_FEATURES))
    parser.add_argument(
        "--plain-labels", type=int, default=3, help="the plain loop's time is scaled from these"
    )
    arguments = parser.parse_args()
    work = finished_run(arguments.run, "training")
    train, held_out = labelled_rows(work, False, arguments.examples), labelled_rows(work, True, 10_000)
    test, results = held_out.collect(), []
    for algorithm in arguments.algorithms:
        settings = ClassifierSettings(algorithm=algorithm)
        ours, classifier = timed(partial(fit_classifier, train, settings, 0))
        every = sorted(classifier.labels, key=lambda label: -sum(label in row.labels for row in test))
        labels = every[:: -(-len(every) // arguments.plain_labels)]
        scores = [classifier.scores(row.features) for row in test]
        predicted = np.array([[each[label] >= 0.5 for label in labels] for each in scores])
        vectorising, fitting, plainly = plain_loop(train, held_out, labels, settings)
        plain = vectorising + fitting * len(every) / len(labels)
        scored = [f1(each, test, labels) for each in (predicted, plainly)]
        results.append([algorithm, f"{len(labels)} of {len(every)}", ours, plain, plain / ours, *scored])
    header = ["Model", "Labels compared", "Seconds", "Plain loop, scaled", "Ratio", "F1", "Plain loop's F1"]
    print_table(f"{train.count():,} examples; F1 against held-out automatic labels", header, results)


if __name__ == "__main__":
    main()
