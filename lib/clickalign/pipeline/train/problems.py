"""A multi-label training set as one binary problem for each label."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType
from scipy import sparse
from scipy.special import entr

from clickalign.pipeline.spark.batches import collect_rows

Reals = NDArray[np.float64]
ALWAYS = ""
"""The feature of every row, which gives the totals and each label's intercept."""
# Whole numbers add up the same in any order, and so with any partitioning.
WEIGHT_UNITS = 10**6
# With more rows than this, a feature that is seen once is left out.
FEW_ROWS = 1000
# The heaviest (feature, labels) counts reach the driver, to choose features from.
MAX_COUNTS = 1_000_000
ROWS_PER_PARTITION = 40_000
# Even a row that its features classify well has some chance to be kept.
LEAST_NEED = {True: 0.07, False: 0.02}
_STACKED = (
    StructType()
    .add("features", VectorUDT())
    .add("problem", "integer")
    .add("label", "double")
    .add("weight", "double")
)


class Problems(NamedTuple):
    features: list[str]
    labels: list[str]
    columns: list[NDArray[np.int64]]
    """For each label, the features that it keeps."""
    rates: Reals
    """For each feature and label, the share of the feature's weight that has the label."""
    rows: int
    weight: float


def folded(rows: DataFrame) -> DataFrame:
    """Rows with the same features and labels as one, with the sum of their weights."""
    sets = [F.sort_array(F.array_distinct(name)).alias(name) for name in ("features", "labels")]
    units = F.round(F.col("weight") * WEIGHT_UNITS).cast("long")
    equal = rows.where(F.col("weight") > 0).groupBy(*sets)
    return equal.agg(F.sum(units).alias("units"), F.count("*").alias("examples")).withColumn(
        "features", F.array_union("features", F.lit([ALWAYS]))
    )


def choose_features(rows: DataFrame, most: int) -> Problems:
    """Each label keeps the `most` features that share the most information with it."""
    seen = rows.withColumn("feature", F.explode("features")).groupBy("feature", "labels")
    totals = seen.agg(
        F.sum("units").alias("units"), F.sum("examples").alias("examples"), F.count("*").alias("rows")
    )
    order = [F.col("feature") != ALWAYS, F.desc("units"), F.col("feature"), F.col("labels")]
    counts = collect_rows(totals.orderBy(*order).limit(MAX_COUNTS)).with_columns(
        weight=pl.col("units") / WEIGHT_UNITS
    )
    always = counts.filter(feature=ALWAYS)
    if always["examples"].sum() > FEW_ROWS:
        counts = counts.filter(pl.max_horizontal(pl.sum("examples", "weight").over("feature")) >= 2)
    features, labels = (
        sorted({ALWAYS, *counts["feature"]}),
        sorted(set(always["labels"].explode().drop_nulls())),
    )
    weighed = (
        indicators(counts.select(pl.concat_list("feature")).to_series().to_arrow(), features).T
        * counts["weight"].to_numpy()
    )
    in_all, in_label = (
        weighed.sum(axis=1)[:, None],
        (weighed @ indicators(counts["labels"].to_arrow(), labels)).toarray(),
    )
    total, positives = in_all[0], in_label[0]
    # Mutual information, up to constants.
    cells = [in_label, in_all - in_label, positives - in_label, total - in_all - positives + in_label]
    information = entr(in_all) + entr(np.abs(total - in_all)) - sum(entr(np.abs(cell)) for cell in cells)
    information[0] = np.inf
    columns = [np.sort(np.argsort(-each, kind="stable")[: most + 1]) for each in information.T]
    rates = (in_label + positives / total) / (in_all + 1)
    return Problems(features, labels, columns, rates, int(always["rows"].sum()), total.item())


def indicators(lists: pa.Array, names: list[str]) -> sparse.csr_array:
    """A row for each list, with a 1 for each of the names that it has."""
    column = pc.index_in(lists.flatten(), pa.array(names, pa.string()))
    known = column.is_valid()
    places = [np.asarray(each.filter(known)) for each in (pc.list_parent_indices(lists), column)]
    return sparse.csr_array((np.ones(len(places[0])), places), shape=(len(lists), len(names)))


def binary_rows(rows: DataFrame, problems: Problems, most_rows: int, stacked: bool, seed: int) -> DataFrame:
    """About `most_rows` for each label's `problem`. When `stacked`, each problem has columns of its own."""
    shared = rows.sparkSession.sparkContext.broadcast(problems)
    sizes = [len(columns) for columns in problems.columns]

    def each(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        own = shared.value
        for batch in batches:
            present, positive = (
                indicators(batch["features"], own.features),
                indicators(batch["labels"], own.labels),
            )
            weights, draws = (
                np.asarray(batch["units"]) / WEIGHT_UNITS,
                np.asarray(batch["draw"]) / 2**64 + 0.5,
            )
            for label, is_positive in enumerate(positive.toarray().T > 0):
                kept, rates = present[:, own.columns[label]], own.rates[own.columns[label], label]
                lean = kept.multiply(rates).max(axis=1).toarray().ravel()
                chance = _chances(lean, is_positive, weights, most_rows * len(batch) / own.rows)
                drawn = np.flatnonzero(draws <= chance)
                start, size = (sum(sizes[:label]), sum(sizes)) if stacked else (0, sizes[label])
                columns = [
                    np.full(len(drawn), label, np.int32),
                    is_positive[drawn] * 1.0,
                    (weights / chance)[drawn],
                ]
                yield pa.record_batch([_vectors(kept[drawn], start, size), *columns], _STACKED.names)

    # The partitions and their order follow the data alone, so the same rows are drawn on any cluster.
    drawn = rows.select(
        "features", "labels", "units", F.xxhash64("features", "labels", F.lit(seed)).alias("draw")
    )
    spread = drawn.repartition(1 + problems.rows // ROWS_PER_PARTITION, "draw").sortWithinPartitions("draw")
    return spread.mapInArrow(each, _STACKED)


def _chances(lean: Reals, positive: NDArray[np.bool_], weights: Reals, room: float) -> Reals:
    """Of being kept. A row is hard, and likelier to be kept, when its features `lean` to the other class."""
    chances = np.ones(len(lean))
    for side, hardness in ((True, 1 - lean), (False, lean)):
        rows = positive == side
        need = np.sqrt(weights[rows]) * (hardness[rows] + LEAST_NEED[side])
        if len(need) > (own_room := max(room / 2, room - (~rows).sum())):
            chances[rows] = np.minimum(1, need * own_room / need.sum())
    return chances


def _vectors(present: sparse.csr_array, start: int, size: int) -> pa.StructArray:
    """Spark ML's sparse vectors, as Arrow holds them."""
    present.sort_indices()
    rows, bounds = present.shape[0], pa.array(present.indptr, pa.int32())
    fields = {
        "type": pa.repeat(pa.scalar(0, pa.int8()), rows),
        "size": pa.repeat(pa.scalar(size, pa.int32()), rows),
        "indices": pa.ListArray.from_arrays(bounds, pa.array(present.indices + start, pa.int32())),
        "values": pa.ListArray.from_arrays(bounds, pa.array(present.data)),
    }
    return pa.StructArray.from_arrays(fields.values(), list(fields))
