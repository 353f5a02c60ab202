"""Spreading (query, entity) pairs and name lists over buckets, and aligning each bucket."""

from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
from pyspark.sql import SparkSession

from clickalign.pipeline.align.arrays import Numbers, codes, look_up, numbers, ranges, whole
from clickalign.pipeline.align.bucket import PAIR, align_bucket
from clickalign.pipeline.spark.buckets import Routed, in_buckets
from clickalign.pipeline.spark.partitions import Partitioned, partition_count
from clickalign.storage import Location

# Such a bucket takes up to 1.5 GB in a Python worker.
ROWS_PER_BUCKET = 300_000
# What a list weighs in a bucket, in rows.
ROWS_PER_LIST = 20
# An entity with more queries is split over buckets, each with a copy of its lists.
QUERIES_PER_SPLIT = 50_000
SAMPLED_PAIRS = 100_000


class Homes(NamedTuple):
    """An entity's pairs go to the bucket of its hash. A crowded one's take turns over `splits` from there."""

    buckets: int
    crowded: pa.Array
    splits: Numbers

    def of_pairs(self, pairs: pa.RecordBatch) -> tuple[Numbers, Numbers]:
        """An entity's pairs stay together, which makes them quicker to compress and to match."""
        home, splits = self._of(pairs["entity"])
        rows = np.argsort(home.astype(np.uint16), kind="stable")
        return rows, ((home + np.arange(len(pairs)) % splits) % self.buckets)[rows]

    def of_lists(self, lists: pa.RecordBatch) -> tuple[Numbers, Numbers]:
        """A list goes once to each bucket that needs it, however many of the bucket's entities read it."""
        home, splits = self._of(lists["readers"].flatten().field("entity"))
        rows = np.repeat(numbers(lists["readers"].value_parent_indices()), splits)
        return np.divmod(codes(rows * self.buckets + ranges(home, splits) % self.buckets)[1], self.buckets)

    def _of(self, entities: pa.Array) -> tuple[Numbers, Numbers]:
        entity, distinct = codes(entities)
        hashes = np.fromiter(map(crc32, distinct.cast(pa.binary()).to_pylist()), np.int64)
        return hashes[entity], np.append(self.splits, 1)[look_up(distinct, self.crowded)][entity]


def align(
    spark: SparkSession, mined: Location, lists: Location, plain_words: frozenset[str], min_score: float
) -> Partitioned:
    """The table `aligned`: each mined (query, entity) with the related names that the query holds."""
    pairs = mined.count_rows()
    buckets = partition_count(spark, pairs + ROWS_PER_LIST * lists.count_rows(), ROWS_PER_BUCKET)
    homes = Homes(buckets, *_crowded(mined, pairs, buckets))
    return in_buckets(
        spark,
        [Routed(mined, homes.of_pairs, PAIR.names), Routed(lists, homes.of_lists)],
        buckets,
        lambda pairs, lists: {"aligned": align_bucket(pairs, lists, plain_words, min_score)},
    )


def _crowded(mined: Location, pairs: int, buckets: int) -> tuple[pa.Array, Numbers]:
    """The entities to split, and into how many parts, from an even sample: a hub's pairs may sit together."""
    step = 1 + pairs // SAMPLED_PAIRS
    sample = [batch["entity"][::step] for batch in mined.read_batches(["entity"])]
    entity, distinct = codes(whole(pa.chunked_array(sample, pa.string())))
    splits = np.ceil(np.bincount(entity) * step / QUERIES_PER_SPLIT).astype(np.int64)
    return distinct.filter(splits > 1), np.minimum(splits[splits > 1], buckets)
