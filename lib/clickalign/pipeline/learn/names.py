"""What people call a value: phrases whose clicks concentrate on it, in queries that do not otherwise name it."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import polars as pl
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.config.domain import Domain
from clickalign.formats.tables import per_distinct
from clickalign.pipeline.learn.documents import category_relations
from clickalign.pipeline.learn.phrases import (
    ESTABLISHED_QUERIES,
    exact_sum,
    is_established,
    with_phrases,
)
from clickalign.pipeline.learn.signals import Signals
from clickalign.pipeline.spark.batches import with_columns
from clickalign.text.stems import terms_of
from clickalign.text.tokens import normalise

MIN_SHARE, MIN_CANDIDATE_SHARE = 0.6, 0.3
# How many times its share of all clicks a value must get from the phrase.
MIN_LIFT = 2.5
# At least this share of a phrase's queries must reach the catalog at all.
MIN_REACH = 0.5
# A phrase's candidate values come from its most clicked entities.
ENTITIES_PER_PHRASE = 100
MAX_CANDIDATES = 500_000
SHORTEST_STEM = 3
_CANDIDATE = ("phrase", "relation", "name", "text", "chance", "typed_alone")


class Name(NamedTuple):
    """`phrase` may stand for the values of `relation` whose name is `name`, which `text` normalises."""

    phrase: str
    relation: str
    name: str
    text: str
    queries: float
    clicks: float
    share: float
    chance: float
    evidence: float
    typed_alone: bool


def nameable_values(
    properties: pl.DataFrame, signals: Signals, domain: Domain, language: str
) -> pl.DataFrame:
    """(entity, relation, name, text, stems, chance): each central entity's own name, and its categories.

    `chance` is the value's share of all clicks or of the catalog, whichever is larger.
    """
    relations = [domain.center.name, *category_relations(properties, domain)]
    held = properties.filter(pl.col("relation").is_in(relations)).unique(["document", "relation", "name"])
    evidence = signals.document_evidence
    held = held.with_columns(evidence=evidence[held["document"]])
    chance = pl.max_horizontal(pl.col("evidence").sum() / max(evidence.sum(), 1), pl.len() / len(evidence))
    clicked = held.with_columns(chance=chance.over("relation", "name").round(6)).filter(
        pl.col("evidence") > 0
    )
    text = per_distinct(clicked["name"], normalise)
    stems = per_distinct(text, lambda each: " ".join(terms_of(each.split(), language)[0]))
    return clicked.select("relation", "name", "chance", entity="center", text=text, stems=stems)


def nameless_phrases(
    usage: DataFrame, gazetteer: DataFrame, needed_stems: Callable[[str], list[str] | None]
) -> DataFrame:
    """(phrase, typed_alone, uses, needed) for the established phrases that are no name yet, and could be one."""
    unnamed = usage.where(is_established()).join(gazetteer, F.col("phrase") == F.col("text"), "left_anti")
    phrases = unnamed.select("phrase", "typed_alone", F.col("queries").alias("uses"))
    needs = with_columns(
        phrases.where(_in_several() | F.col("typed_alone")),
        lambda phrase: (needed_stems(phrase),),
        ["phrase"],
        pa.schema({"needed": pa.list_(pa.string())}),
    )
    return needs.where(F.col("needed").isNotNull())


def _in_several() -> Column:
    return F.col("uses") >= ESTABLISHED_QUERIES


def candidate_names(clicked: DataFrame, nameless: DataFrame, values: DataFrame, center: str) -> DataFrame:
    """(phrase, relation, name, text, chance, typed_alone) where the phrase's clicks gather on the value.

    A central entity's name has been a whole query, which a mere fragment of its title has not.
    """
    seen = clicked.where(~F.col("held_out")).join(nameless, "phrase")
    phrase = Window.partitionBy("phrase")
    ranked = seen.withColumns(
        {
            "rank": F.row_number().over(phrase.orderBy(F.desc("evidence"), "entity")),
            "reach": F.round(F.sum("queries").over(phrase) / F.col("uses"), 6),
        }
    )
    top = ranked.where((F.col("rank") <= ENTITIES_PER_PHRASE) & (F.col("reach") >= MIN_REACH))
    shares = top.withColumn("share", F.try_divide("evidence", F.sum("evidence").over(phrase))).join(
        values, "entity"
    )
    has_needed = (F.size("needed") == 0) | (F.size(F.array_except("needed", F.split("stems", " "))) == 0)
    is_central = F.col("relation") == center
    fitting = shares.where(F.when(is_central, F.col("typed_alone")).otherwise(_in_several() & has_needed))
    summed = fitting.groupBy(*_CANDIDATE).agg(exact_sum(F.col("share")).alias("share"))
    beyond_chance = F.col("share") >= F.greatest(F.lit(MIN_CANDIDATE_SHARE), MIN_LIFT * F.col("chance"))
    return summed.where(beyond_chance).drop("share")


def confirmed_names(
    pairs: DataFrame, candidates: DataFrame, values: DataFrame, plain_words: Collection[str]
) -> DataFrame:
    """The candidates, counted again in only the queries where no other word is one of the value's."""
    split = candidates.withColumns({"said": F.split("phrase", " "), "own": F.split("text", " ")})
    uses = with_phrases(pairs.where(~F.col("held_out"))).drop("text").join(split, "phrase")

    def restates(word: Column) -> Column:
        is_other = ~word.isin(sorted(plain_words)) & ~F.array_contains("said", word)
        return is_other & F.exists("own", lambda own: _alike(word, own))

    alone = uses.where(~F.exists("words", restates))
    held = values.select("entity", "relation", "name", F.lit(1).alias("has"))
    counted = (
        alone.join(held, ["entity", "relation", "name"], "left")
        .groupBy(*_CANDIDATE)
        .agg(
            exact_sum(F.col("weight") * F.col("has")).alias("queries"),
            exact_sum(F.col("clicks") * F.col("has")).alias("clicks"),
            F.try_divide(exact_sum(F.col("evidence") * F.col("has")), exact_sum(F.col("evidence"))).alias(
                "share"
            ),
            exact_sum(F.col("evidence")).alias("evidence"),
        )
        .withColumn("queries", F.round("queries"))
    )
    kept = counted.where(is_established() & (F.col("share") >= MIN_SHARE)).select(*Name._fields)
    return kept.orderBy(F.desc("clicks"), "phrase", "relation", "name").limit(MAX_CANDIDATES)


def _alike(word: Column, other: Column) -> Column:
    """The same word, or one of them with an ending."""
    long_enough = F.least(F.length(word), F.length(other)) >= SHORTEST_STEM
    return (word == other) | (long_enough & (word.startswith(other) | other.startswith(word)))
