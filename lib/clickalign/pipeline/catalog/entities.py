"""Entities, their property lists and their URLs."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clickalign.config.domain import Domain
from clickalign.pipeline.catalog.paths import follow
from clickalign.pipeline.spark.batches import heaviest, quick_key, with_text
from clickalign.text.urls import canonical_url

_MULTIPLES = {"k": 10**3, "m": 10**6, "b": 10**9}


def build_entities(triples: DataFrame, domain: Domain, thousands: str = ",") -> DataFrame:
    """Everything that has a name. `popularity` is the catalog's own figure, where it has one."""
    paths = {f"name{rank:03}": [path] for rank, path in enumerate(domain.names)}
    paths |= {"type": domain.types, "url": domain.urls, "code": domain.codes}
    paths |= {"popularity": [domain.popularity]} if domain.popularity else {}

    def of(label: str) -> Column:
        return F.when(F.col("label").startswith(label), F.col("end"))

    facts = follow(triples, domain, paths).where(F.trim("end") != "")
    entities = (
        facts.withColumnRenamed("start", "entity")
        .groupBy(*quick_key("entity"))
        .agg(
            F.min(F.when(of("name").isNotNull(), F.struct("label", "end")))["end"].alias("name"),
            *[
                F.sort_array(F.collect_set(of(label))).alias(f"{label}s")
                for label in ("name", "type", "url", "code")
            ],
            F.max(_number(of("popularity"), thousands)).alias("popularity"),
        )
    )
    central = F.arrays_overlap("types", F.array(*[F.lit(domain.expand(t)) for t in domain.center.type]))
    return entities.where(F.col("name").isNotNull()).select(
        "entity", "name", "names", "types", "urls", "codes", central.alias("central"), "popularity"
    )


def _number(text: Column, thousands: str) -> Column:
    """Such as 16585, "16,585", "10 000+" or "1.2K". `thousands` settles whether "1.234" is a thousand."""
    digits = F.regexp_replace(F.regexp_extract(text, r"-?\d[\d.,'\h]*(?:[eE][+-]?\d+)?", 0), r"['\h]", "")
    marks = "[.,]" if thousands == "." else ","
    whole = F.regexp_replace(digits, rf"(?<=[1-9]\d{{0,2}}|{marks}\d{{3}}){marks}(?=\d{{3}}(?!\d))", "")
    figure = F.regexp_replace(whole, ",", ".").try_cast("double")
    letter = F.lower(F.regexp_extract(text, r"(?i)\d([kmb])\+?$", 1))
    return figure * F.coalesce(*[F.when(letter == each, size) for each, size in _MULTIPLES.items()], F.lit(1))


def build_properties(triples: DataFrame, entities: DataFrame, domain: Domain) -> DataFrame:
    """Each central entity's property list: itself, its neighbours, and what lies behind its mediators.

    `value` is an entity's id or a literal. `weight` is the central entity's, damped so that one very popular
    entity does not outweigh all others.
    """
    weight = F.round(F.sqrt(F.greatest(F.col("popularity"), F.lit(0.0)) + 1)).cast("long")
    centers = entities.where("central").select(
        F.col("entity").alias("center"), "name", weight.alias("weight")
    )
    own = centers.select(
        "center",
        F.lit(domain.center.name).alias("relation"),
        F.lit(None).cast("string").alias("node"),
        F.col("center").alias("value"),
        F.col("center").alias("entity"),
        "name",
        "weight",
    )
    if not domain.relations:
        return own
    paths = follow(triples, domain, {name: relation.path for name, relation in domain.relations.items()})
    reached = paths.toDF("relation", "center", "node", "value", "literal").join(
        centers.drop("name"), "center", "inner"
    )
    distinct = reached.groupBy("center", "relation", "node", "value", "weight").agg(
        F.min("literal").alias("literal")
    )
    # A literal is no id, even where an entity has it for one: the year 1960 is not row 1960.
    linked = ~F.col("literal") & (F.col("value") == F.col("entity"))
    named = distinct.join(entities.select("entity", "name"), linked, "left")
    others = named.where(F.col("literal") | F.col("entity").isNotNull())
    return own.unionByName(others.withColumn("name", F.coalesce("name", "value")).drop("literal"))


def most_popular(properties: DataFrame, most: int) -> DataFrame:
    """About `most` rows: the whole lists of the most popular central entities."""
    return heaviest(properties, F.col("weight"), most, "center")


def build_urls(entities: DataFrame) -> DataFrame:
    """Each entity's pages. Its id counts as one, for logs whose clicks are on catalog ids."""
    listed = entities.select("entity", F.explode(F.array_append("urls", F.col("entity"))).alias("listed"))
    return with_text(listed, "url", canonical_url, "listed").select("entity", "url").distinct()
