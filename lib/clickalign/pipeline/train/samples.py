"""The log folded by pattern, and the capped samples that reach the driver."""

from collections.abc import Mapping

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.pipeline.spark.batches import collect_rows, lot, thinned
from clickalign.pipeline.train.title_words import Title

# The tagger's sample grows by one for so many logged queries, between these bounds.
QUERIES_PER_EXAMPLE, SMALLEST_SAMPLE, LARGEST_SAMPLE = 400, 9_500, 60_000
# Taking turns sorts each pattern's queries, so beyond the first turn it sees at most about this many.
SORTED_QUERIES = 200_000
# In a larger log most patterns differ only in a rare word, so all but this many words count as the same.
PATTERN_WORDS = 2_000


def sample_size(queries: int) -> int:
    return min(LARGEST_SAMPLE, SMALLEST_SAMPLE + queries // QUERIES_PER_EXAMPLE)


def common_pattern(uses: Mapping[str, int]) -> Column:
    """The `pattern`, with "*" for each word that is not among the most used."""
    common = sorted(uses, key=lambda word: (-uses[word], word))[:PATTERN_WORDS]
    words = F.transform(
        F.split("pattern", " "),
        lambda word: F.when(word.startswith("[") | word.isin(common), word).otherwise("*"),
    )
    return F.concat_ws(" ", words)


def folded_by_pattern(queries: DataFrame, pattern: Column, seed: int) -> DataFrame:
    """One query of each pattern and asked relation, with the `total` weight of them all."""
    lots = queries.withColumn("lot", lot(seed))
    # Decimals add up the same in any order.
    total = F.sum(F.col("weight").cast("decimal(8, 4)")).cast("double").alias("total")
    chosen = lots.groupBy(F.xxhash64(pattern, "relation")).agg(F.min("lot").alias("lot"), total)
    return lots.join(chosen.select("lot", "total"), "lot", "inner").select(*queries.columns, "total")


def thinned_out(queries: DataFrame, folded: DataFrame, about: int, size: int, seed: int) -> DataFrame:
    """Of `about` so many queries, few enough to sort, and up to `size` of the `folded` ones."""
    firsts = folded.orderBy(lot(seed)).limit(size).select(*queries.columns)
    others = thinned(queries, SORTED_QUERIES / max(about, 1), seed)
    return others.join(firsts, "text", "left_anti").unionByName(firsts)


def covering_sample(queries: DataFrame, pattern: Column, size: int, seed: int) -> DataFrame:
    """One query of each pattern, then a second of each, and so on, so that rare wordings survive the cap."""
    turn = F.row_number().over(Window.partitionBy(pattern).orderBy(lot(seed), "text"))
    return queries.withColumn("turn", turn).orderBy("turn", lot(seed), "text").limit(size)


def collect_titles(entities: DataFrame, properties: DataFrame, center: str, size: int) -> list[Title]:
    """Some central entities' display names, each with the entity's own values."""
    titles = entities.where("central").select(F.col("entity").alias("center"), F.col("name").alias("title"))
    drawn = titles.orderBy(F.xxhash64("center"), "center").limit(size)
    values = properties.where(F.col("relation") != center).join(F.broadcast(drawn), "center", "inner")
    rows = values.groupBy("center", "title").agg(F.collect_list(F.array("relation", "name")).alias("values"))
    return [
        Title(title, sorted((relation, name) for relation, name in pairs if name))
        for _, title, pairs in collect_rows(rows).sort("center").iter_rows()
    ]
