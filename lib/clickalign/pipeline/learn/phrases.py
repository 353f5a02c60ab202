"""The log's words, pairs of words and short queries, each with its use and with where its clicks went."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from scipy.special import rel_entr

LONGEST_NAME = 4
# A phrase is established when this many distinct queries hold it, or when it has this many clicks.
ESTABLISHED_QUERIES, ESTABLISHED_CLICKS = 3, 20
# The natural logarithm of the odds against luck.
SURPRISE = 12
# A query is kept whole from this many clicks, with the entities that have more than a minor share of them.
REPEATED, MINOR_SHARE = 3, 0.02
# Whole millionths add up the same in any order, and so with any partitioning. Doubles do not.
_PARTS = 10**6
_PAIR = r"(?=([^ ]++ [^ ]++))[^ ]++ "


def with_phrases(queries: DataFrame) -> DataFrame:
    """A row for each distinct `phrase` of each `text`. Only `query_clicks` can establish a whole query."""
    words, pairs = F.col("words"), F.regexp_extract_all("text", F.lit(_PAIR), 1)
    may_be_name = (F.size(words) <= LONGEST_NAME) & (F.col("query_clicks") >= ESTABLISHED_CLICKS)
    whole = F.when(may_be_name, F.array("text")).otherwise(F.array())
    split = queries.withColumn("words", F.split("text", " "))
    return split.withColumn("phrase", F.explode(F.array_distinct(F.concat(words, pairs, whole))))


def phrase_usage(log: DataFrame, held_out: Column) -> DataFrame:
    """(phrase, queries, clicks, typed_alone), wherever the clicks went, for phrases used again."""
    phrases = with_phrases(log.where(F.col("leads") & ~held_out).select("text", "query_clicks"))
    usage = phrases.groupBy("phrase").agg(
        F.count("*").alias("queries"),
        F.sum("query_clicks").alias("clicks"),
        F.max(F.col("phrase") == F.col("text")).alias("typed_alone"),
    )
    return usage.where((F.col("queries") > 1) | (F.col("clicks") >= ESTABLISHED_CLICKS))


def is_established() -> Column:
    return (F.col("queries") >= ESTABLISHED_QUERIES) | (F.col("clicks") >= ESTABLISHED_CLICKS)


def is_beyond_chance(trials: float, share: float, chance: float) -> bool:
    """Whether luck would not send this share of the trials to one of the many values that it could pick."""
    return trials * (rel_entr(share, chance) + rel_entr(max(1 - share, 0), 1 - chance)) >= SURPRISE


def with_evidence(mined: DataFrame, held_out: Column) -> DataFrame:
    """A query's `evidence` is the root of its recent clicks, shared among its entities, so no one query decides."""
    evidence = F.sqrt(F.col("recent") * F.col("weight"))
    added = {
        "evidence": evidence,
        "held_out": held_out,
        "query_clicks": F.round(F.try_divide("clicks", "weight")),
    }
    return (
        mined.where(F.col("weight") > 0)
        .withColumns(added)
        .select("text", "entity", "clicks", "weight", *added)
    )


def phrase_clicks(pairs: DataFrame) -> DataFrame:
    """(phrase, entity, held_out, queries, evidence). A query counts for an entity by its share of clicks.

    The queries are shuffled, and not their phrases, which are ten times as many.
    """
    return (
        with_phrases(pairs.repartition("entity"))
        .groupBy("phrase", "entity", "held_out")
        .agg(exact_sum(F.col("weight")).alias("queries"), exact_sum(F.col("evidence")).alias("evidence"))
    )


def remembered_queries(pairs: DataFrame, most: int) -> DataFrame:
    """(text, document, clicks, weight) for the queries that people have clicked from again and again."""
    repeated = pairs.where((F.col("query_clicks") >= REPEATED) & (F.col("weight") >= MINOR_SHARE))
    return (
        repeated.select("text", "document", "clicks", "weight")
        .orderBy(F.desc("clicks"), "text", "document")
        .limit(most)
    )


def exact_sum(column: Column) -> Column:
    return F.sum((column * _PARTS + 0.5).cast("long")) / _PARTS
