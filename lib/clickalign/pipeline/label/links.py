"""What the whole log says of each name and word: is it typed as a name, or as an ordinary word?"""

import numpy as np
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.model.files import Arrays
from clickalign.model.matcher import EXACT
from clickalign.pipeline.spark.batches import collect_rows

# A query that reached no entity could confirm no name, so it says little against one.
UNREACHED_WEIGHT = 0.15
ORDINARY_WORDS, ORDINARY_FROM = 20_000, 3
# A larger log's word counts are scaled to this many queries, so that they mean the same at any size.
COUNTED_PER = 300_000


def link_counts(queries: DataFrame, keys: int) -> Arrays:
    """For each key, how often a click `confirmed` it and how often it was `loose`. In a longer slot it is neither."""
    mentions = queries.select("matches", F.inline("mentions")).where(F.col("score") == EXACT)
    first, last = F.col("first"), F.col("last")
    confirmed = F.exists("matches", lambda match: (match["first"] == first) & (match["last"] == last))
    inside = F.exists("matches", lambda match: (match["first"] <= first) & (last <= match["last"]))
    labelled = F.size("matches") > 0
    counted = mentions.groupBy("key").agg(
        F.count_if(confirmed).alias("confirmed"),
        (F.count_if(labelled & ~inside) + UNREACHED_WEIGHT * F.count_if(~labelled)).alias("loose"),
    )
    rows = collect_rows(counted)
    arrays: Arrays = {name: np.zeros(keys, dtype=np.float32) for name in ("confirmed", "loose")}
    for name, counts in arrays.items():
        counts[rows["key"].to_numpy()] = rows[name].to_numpy()
    return arrays


def ordinary_words(queries: DataFrame, total: int) -> dict[str, int]:
    """The commonest words outside any slot, with their counts. `total` is about the number of queries."""
    counted = queries.select(F.explode("outside").alias("word")).groupBy("word").count()
    scaled = counted.withColumn("count", F.round(F.col("count") / max(1, total / COUNTED_PER)).cast("long"))
    common = scaled.where(F.col("count") >= ORDINARY_FROM).orderBy(F.desc("count"), "word")
    return dict(collect_rows(common.limit(ORDINARY_WORDS)).rows())
