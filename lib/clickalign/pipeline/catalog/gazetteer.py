"""The weighted gazetteer: every way to say each value, and how likely the words are to mean it."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.config.domain import MAX_NAME_WORDS, Domain
from clickalign.pipeline.spark.batches import with_text
from clickalign.text.tokens import normalise

# A shorter code, or one of plain words, would be taken for a size, a year or a colour.
_TELLING_CODE = r"^(?=.{5})(?:.*\d.*|\S*[-_./]\S*)$"


def build_gazetteer(properties: DataFrame, entities: DataFrame, domain: Domain) -> DataFrame:
    """One row for each way to say each relation's value; `share` is how likely the words are to mean it.

    A `code` is a SKU or the like. A name that cannot be used has the reason in `dropped`.
    """
    spelled = with_text(_spellings(properties, entities, domain), "text", normalise, "spelling")
    distinct = (
        spelled.repartition("text")
        .groupBy("text", "relation", "value")
        .agg(
            *[F.min(column).alias(column) for column in ("entity", "name", "spelling", "count", "weight")],
            F.max(_grouped(domain)).alias("grouped"),
            F.min("code").alias("code"),
        )
    )
    share = F.col("weight") / F.sum("weight").over(Window.partitionBy("text"))
    reasons = [F.when(test, reason) for reason, test in unusable(domain).items()]
    return distinct.withColumns({"share": share, "dropped": F.coalesce(*reasons)})


def unusable(domain: Domain) -> dict[str, Column]:
    return {
        "has no word": F.col("text") == "",
        f"has over {MAX_NAME_WORDS} words": F.size(F.split("text", " ")) > MAX_NAME_WORDS,
        "in never_match": F.col("text").isin([*map(normalise, domain.never_match)]),
    }


def _spellings(properties: DataFrame, entities: DataFrame, domain: Domain) -> DataFrame:
    def kind(wanted: str) -> Column:
        return F.col("relation").isin([name for name, r in domain.relations.items() if r.kind == wanted])

    year = F.regexp_extract("name", r"(?<!\d)([12]\d{3})(?!\d)", 1)
    values = (
        properties.where(~kind("number"))
        .groupBy(
            "relation", "value", "entity", F.when(kind("date"), year).otherwise(F.col("name")).alias("name")
        )
        .agg(F.count("*").alias("count"), F.sum("weight").alias("weight"))
        .join(entities.select("entity", "names", "types", "codes"), "entity", "left")
    )
    names = F.when(kind("date") | F.col("entity").isNull(), F.array("name")).otherwise(F.col("names"))
    aliases = [
        F.when((F.lower("name") == key.lower()) | (F.col("value") == domain.expand(key)), F.lit(alias))
        for key, more in domain.aliases.items()
        for alias in more
    ]
    said = F.concat(names, F.array_compact(F.array(*aliases))) if aliases else names
    codes = F.filter(F.coalesce("codes", F.array()), lambda code: code.rlike(_TELLING_CODE))
    spelled = values.withColumn("names", said).select(
        "*", F.posexplode(F.concat("names", codes)).alias("place", "spelling")
    )
    return spelled.withColumn("code", F.col("place") >= F.size("names")).drop("names", "codes", "place")


def _grouped(domain: Domain) -> Column:
    """Whether the value is of its relation's group: a person, say, and not a company."""
    grouped = F.lit(False)
    for name, relation in domain.relations.items():
        if relation.group:
            types = [F.array_contains("types", domain.expand(t)) for t in domain.groups[relation.group].type]
            fits = F.coalesce(F.greatest(*types, F.lit(False)), F.lit(False)) if types else F.lit(True)
            grouped |= (F.col("relation") == name) & fits
    return grouped
