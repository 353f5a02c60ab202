"""The words that are public: those that the catalog or the language knows, and the log's frequent ones."""

import pyarrow as pa
import wordfreq
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.config.settings import PrivacySettings
from clickalign.text.tokens import words_of

# wordfreq groups words by centibels: these occur three times in a million words or more, about 15,000 in English.
COMMON_CENTIBELS = 550
PLAIN_NUMBERS = [*range(100), *range(100, 1000, 50), *range(1000, 10_001, 500), *range(1900, 2100)]


def public_words(
    clicks: DataFrame, gazetteer: DataFrame, known: set[str], rare: PrivacySettings
) -> DataFrame:
    """The table of (word). A query's most clicked page tells how often it was searched, at the least."""
    queries = clicks.where("leads").select(
        F.explode(F.array_distinct(F.split("text", " "))).alias("word"), "clicks"
    )
    sure = gazetteer.select(F.explode(F.split("text", " ")).alias("word")).union(
        clicks.sparkSession.createDataFrame(pa.table({"word": sorted(known)}))
    )
    uses = queries.union(sure.withColumn("clicks", F.lit(rare.min_searches))).groupBy("word")
    counted = uses.agg(F.count("*").alias("queries"), F.sum("clicks").alias("searches"))
    frequent = (F.col("queries") >= rare.min_queries) | (F.col("searches") >= rare.min_searches)
    return counted.where(frequent).select("word")


def common_words(language: str) -> set[str]:
    """The language's common words, small and round numbers, and years."""
    texts, code = list(map(str, PLAIN_NUMBERS)), language.partition("-")[0]
    if code in wordfreq.available_languages("small"):
        bands = wordfreq.get_frequency_list(code, "small")
        texts += [word for band in bands[: COMMON_CENTIBELS + 1] for word in band]
    return {word for text in texts for word in words_of(text)}
