"""What people call a value: phrases whose clicks concentrate on it, in queries that do not otherwise name it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import polars as pl
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from rapidfuzz.distance import OSA

from clickalign.config.domain import Domain
from clickalign.pipeline.learn.documents import category_relations
from clickalign.pipeline.learn.phrases import (
    ESTABLISHED_QUERIES,
    exact_sum,
    is_beyond_chance,
    is_established,
    with_phrases,
)
from clickalign.pipeline.learn.signals import Signals
from clickalign.text.stems import terms_of
from clickalign.text.tokens import normalise

MIN_SHARE, MIN_CANDIDATE_SHARE = 0.6, 0.3
# How many times its share of all clicks a value must get from the phrase.
MIN_LIFT = 2.5
# At least this share of a phrase's queries must reach the catalog at all.
MIN_REACH = 0.5
# A phrase's candidate values come from its most clicked entities.
ENTITIES_PER_PHRASE = 100
# Values are about as likely as the likeliest with this part of its share.
AS_LIKELY = 0.9
MAX_CANDIDATES = 500_000
SHORTEST_STEM = 3
# Another word for a category has been a whole query, or is spelled this much like it, or is in this many queries.
RESEMBLANCE, MANY_QUERIES = 0.7, 8
# A word that this share of its clicked entities have in their own text describes them, and is no other name.
DESCRIBING = 0.5
# A word that stands in one longer name in this share of its queries is only a part of that name.
BOUND_WORD = 0.7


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


def nameable_values(properties: pl.DataFrame, signals: Signals, domain: Domain) -> pl.DataFrame:
    """(entity, relation, name, text, chance): each central entity's own name, and its categories.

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
    text = pl.Series(map(normalise, clicked["name"]), dtype=pl.String)
    return clicked.select(pl.col("center").alias("entity"), "relation", "name", text.alias("text"), "chance")


def candidate_names(
    clicked: DataFrame, usage: DataFrame, values: DataFrame, gazetteer: DataFrame
) -> DataFrame:
    """(phrase, relation, name, text, chance) for the established phrases that are no name yet."""
    unnamed = usage.where(is_established()).join(gazetteer, F.col("phrase") == F.col("text"), "left_anti")
    seen = clicked.where(~F.col("held_out")).join(
        unnamed.select("phrase", F.col("queries").alias("uses")), "phrase"
    )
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
    summed = shares.groupBy("phrase", "relation", "name", "text", "chance").agg(
        exact_sum(F.col("share")).alias("share")
    )
    beyond_chance = F.col("share") >= F.greatest(F.lit(MIN_CANDIDATE_SHARE), MIN_LIFT * F.col("chance"))
    return summed.where(beyond_chance).drop("share")


def confirmed_names(
    pairs: DataFrame, candidates: DataFrame, values: DataFrame, plain_words: Collection[str]
) -> DataFrame:
    """The candidates, counted again in only the queries where no other word is one of the value's."""
    uses = with_phrases(pairs.where(~F.col("held_out"))).drop("text").join(candidates, "phrase")
    others = F.array_except(F.array_except("words", F.split("phrase", " ")), F.lit(sorted(plain_words)))
    restated = F.exists(others, lambda other: F.exists(F.split("text", " "), lambda own: _alike(other, own)))
    alone = uses.where(~restated)
    held = values.select("entity", "relation", "name", F.lit(1).alias("has"))
    counted = (
        alone.join(held, ["entity", "relation", "name"], "left")
        .groupBy("phrase", "relation", "name", "text", "chance")
        .agg(
            exact_sum(F.col("weight") * F.col("has")).alias("queries"),
            exact_sum(F.col("clicks") * F.col("has")).alias("clicks"),
            F.try_divide(exact_sum(F.col("evidence") * F.col("has")), exact_sum(F.col("evidence"))).alias(
                "share"
            ),
            exact_sum(F.col("evidence")).alias("evidence"),
            F.max(F.size("words") == F.size(F.split("phrase", " "))).alias("typed_alone"),
        )
        .withColumn("queries", F.round("queries"))
    )
    kept = counted.where(is_established() & (F.col("share") >= MIN_SHARE)).select(*Name._fields)
    return kept.orderBy(F.desc("clicks"), "phrase", "relation", "name").limit(MAX_CANDIDATES)


def _alike(word: Column, other: Column) -> Column:
    """The same word, or one of them with an ending."""
    long_enough = F.least(F.length(word), F.length(other)) >= SHORTEST_STEM
    return (word == other) | (long_enough & (word.startswith(other) | other.startswith(word)))


def chosen_names(
    confirmed: Sequence[Name],
    presence: Callable[[str], float],
    plain_words: Collection[str],
    center: str,
    language: str,
) -> list[Name]:
    """One value for each phrase, and only phrases in which every word plays a part.

    A central entity's name must have been a whole query, which a mere fragment of its title has not.
    `presence` gives the share of a word's clicks that went to entities with that word in their own text.
    """

    def foreign_words(name: Name) -> list[str]:
        own = set(terms_of(name.text.split(" "), language)[0])
        return [word for word in name.phrase.split(" ") if not own.issuperset(terms_of([word], language)[0])]

    of_one_entity = {name.phrase for name in confirmed if name.relation == center}

    def is_credible(name: Name) -> bool:
        words, foreign = name.phrase.split(" "), foreign_words(name)
        if words[0] in plain_words or words[-1] in plain_words or not any(map(str.isalpha, name.phrase)):
            return False
        if foreign and not is_beyond_chance(name.evidence, name.share, name.chance):
            return False
        if any(presence(word) >= DESCRIBING for word in foreign):
            return False
        if name.relation == center:
            return name.typed_alone
        resembles = OSA.normalized_similarity(name.phrase, name.text) >= RESEMBLANCE
        stands_for_it = name.typed_alone or resembles or name.queries >= MANY_QUERIES
        # One entity's clicks say nothing about its category.
        return name.queries >= ESTABLISHED_QUERIES and (
            not foreign or (stands_for_it and name.phrase not in of_one_entity)
        )

    def is_inflection(name: Name) -> bool:
        return terms_of(name.phrase.split(" "), language) == terms_of(name.text.split(" "), language)

    options, known = defaultdict(list), {name.phrase for name in confirmed if is_inflection(name)}
    for name in confirmed:
        if name.phrase not in known and is_credible(name):
            options[name.phrase].append(name)

    def meant(names: list[Name]) -> Name:
        """The likeliest value of whose own name the phrase is a part, or else the narrowest of the likeliest."""
        if parts := [name for name in names if not foreign_words(name)]:
            return max(parts, key=lambda name: (name.share, name))
        likeliest = max(name.share for name in names)
        return min((name.chance, name) for name in names if name.share >= AS_LIKELY * likeliest)[1]

    best = {phrase: meant(names) for phrase, names in options.items()}

    def means(word: str, name: Name) -> bool:
        return any(option[1:3] == name[1:3] for option in options.get(word, []))

    def has_no_idle_word(name: Name) -> bool:
        """As "cheap couch" has. In "weed eater", one word names nothing without the other."""
        words, foreign = name.phrase.split(" "), foreign_words(name)
        if all(means(word, name) for word in foreign):
            return True
        return len(foreign) == len(words) and all(_is_bound(best[w], name) for w in words if w in best)

    kept = [name for name in best.values() if has_no_idle_word(name)]
    bound = {
        word
        for name in kept
        for word in foreign_words(name)
        if word != name.phrase and word in best and _is_bound(best[word], name)
    }
    return sorted(name for name in kept if name.phrase not in bound)


def _is_bound(word: Name, longer: Name) -> bool:
    return longer.clicks >= BOUND_WORD * word.clicks
