"""Entities, property lists, entity URLs and the weighted gazetteer."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.config.domain import Domain
from clickalign.pipeline.catalog.paths import follow
from clickalign.pipeline.spark.batches import quick_key, with_text
from clickalign.text.tokens import normalise
from clickalign.text.urls import canonical_url

MAX_NAME_WORDS = 20


def build_entities(triples: DataFrame, domain: Domain) -> DataFrame:
    """Everything that has a name. `popularity` is the catalog's own figure, where it has one."""
    paths = {f"name{rank:03}": [path] for rank, path in enumerate(domain.names)}
    paths |= {"type": domain.types, "url": domain.urls}
    paths |= {"popularity": [domain.popularity]} if domain.popularity else {}

    def of(label: str) -> Column:
        return F.when(F.col("label").startswith(label), F.col("end"))

    facts = follow(triples, domain, paths).where(F.trim("end") != "")
    entities = (
        facts.withColumnRenamed("start", "entity")
        .groupBy(*quick_key("entity"))
        .agg(
            F.min(F.when(of("name").isNotNull(), F.struct("label", "end")))["end"].alias("name"),
            *[F.array_sort(F.collect_set(of(label))).alias(f"{label}s") for label in ("name", "type", "url")],
            F.max(_number("popularity")).alias("popularity"),
        )
    )
    central = F.arrays_overlap("types", F.array(*[F.lit(domain.expand(t)) for t in domain.center.type]))
    return entities.where(F.col("name").isNotNull()).select(
        "entity", "name", "names", "types", "urls", central.alias("central"), "popularity"
    )


def _number(label: str) -> Column:
    return F.when(F.col("label") == label, F.nanvl(F.expr("try_cast(`end` as double)"), F.lit(0.0)))


def build_properties(triples: DataFrame, entities: DataFrame, domain: Domain) -> DataFrame:
    """Each central entity's property list: itself, its neighbours, and what lies behind its mediators.

    `value` is an entity's id or a literal. `weight` is the central entity's, damped so that one very popular
    entity does not outweigh all others.
    """
    weight = F.round(F.sqrt(F.greatest(F.col("popularity"), F.lit(0.0)) + 1)).cast("long")
    centers = entities.where("central").select(F.col("entity").alias("center"), weight.alias("weight"))
    reached = centers.select(
        "center",
        "weight",
        F.lit(domain.center.name).alias("relation"),
        F.lit(None).cast("string").alias("node"),
        F.col("center").alias("value"),
        F.lit(False).alias("literal"),
    )
    if domain.relations:
        paths = follow(triples, domain, {name: relation.path for name, relation in domain.relations.items()})
        renamed = paths.toDF("relation", "center", "node", "value", "literal")
        reached = reached.unionByName(renamed.join(centers, "center", "inner"))
    named = reached.dropDuplicates(["center", "relation", "node", "value"]).join(
        entities.select("entity", "name"), F.col("value") == F.col("entity"), "left"
    )
    return named.where(F.col("literal") | F.col("entity").isNotNull()).select(
        "center", "relation", "node", "value", "entity", F.coalesce("name", "value").alias("name"), "weight"
    )


def most_popular(properties: DataFrame, most: int) -> DataFrame:
    """About `most` rows: the whole lists of the most popular central entities. Nothing large is sorted."""
    for weight, count in sorted(properties.groupBy("weight").count().collect(), reverse=True):
        if count > most:
            drawn = F.pmod(F.xxhash64("center"), F.lit(count)) < most
            return properties.where((F.col("weight") > weight) | ((F.col("weight") == weight) & drawn))
        most -= count
    return properties


def build_urls(entities: DataFrame) -> DataFrame:
    """Each entity's pages. Its id counts as one, for logs whose clicks are on catalog ids."""
    listed = entities.select("entity", F.explode(F.array_append("urls", F.col("entity"))).alias("listed"))
    return with_text(listed, "url", canonical_url, "listed").select("entity", "url").distinct()


def build_gazetteer(properties: DataFrame, entities: DataFrame, domain: Domain) -> DataFrame:
    """One row for each way to say each relation's value; `share` is how likely the words are to mean it."""

    def kind(wanted: str) -> Column:
        return F.col("relation").isin([name for name, r in domain.relations.items() if r.kind == wanted])

    year = F.regexp_extract("name", r"(?<!\d)([12]\d{3})(?!\d)", 1)
    values = (
        properties.where(~kind("number"))
        .groupBy(
            "relation", "value", "entity", F.when(kind("date"), year).otherwise(F.col("name")).alias("name")
        )
        .agg(F.count("*").alias("count"), F.sum("weight").alias("weight"))
        .join(entities.select("entity", "names", "types"), "entity", "left")
    )
    names = F.when(kind("date") | F.col("entity").isNull(), F.array("name")).otherwise(F.col("names"))
    aliases = [
        F.when((F.lower("name") == key.lower()) | (F.col("value") == domain.expand(key)), F.lit(alias))
        for key, more in domain.aliases.items()
        for alias in more
    ]
    spellings = F.concat(names, F.array_compact(F.array(*aliases))) if aliases else names
    spelled = values.select("*", F.explode(spellings).alias("spelling")).drop("names")
    usable = with_text(spelled, "text", normalise, "spelling").where(
        ~F.col("text").isin("", *map(normalise, domain.never_match))
        & (F.size(F.split("text", " ")) <= MAX_NAME_WORDS)
    )
    distinct = (
        usable.repartition("text")
        .groupBy("text", "relation", "value")
        .agg(
            *[F.min(column).alias(column) for column in ("entity", "name", "spelling", "count", "weight")],
            F.max(_grouped(domain)).alias("grouped"),
        )
    )
    share = F.col("weight") / F.sum("weight").over(Window.partitionBy("text"))
    return distinct.withColumn("share", share)


def _grouped(domain: Domain) -> Column:
    """Whether the value is of its relation's group: a person, say, and not a company."""
    grouped = F.lit(False)
    for name, relation in domain.relations.items():
        if relation.group:
            types = [F.array_contains("types", domain.expand(t)) for t in domain.groups[relation.group].type]
            fits = F.coalesce(F.greatest(*types, F.lit(False)), F.lit(False)) if types else F.lit(True)
            grouped |= (F.col("relation") == name) & fits
    return grouped
