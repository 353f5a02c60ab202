"""The names that each entity's queries are matched against."""

from functools import partial

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from clickalign.pipeline.catalog.forms import CATEGORY, category_plural
from clickalign.pipeline.spark.batches import quick_key, with_text
from clickalign.text.speech import Speech


def with_plurals(gazetteer: DataFrame, center: str, speech: Speech) -> DataFrame:
    """Adds "comedies", which is too far from "comedy" to match it, unless that is a name of its own."""
    categories = gazetteer.where(
        (F.col("count") >= CATEGORY) & (F.col("relation") != center) & ~F.col("grouped")
    )
    plurals = with_text(categories.drop("text"), "text", partial(category_plural, speech=speech), "spelling")
    return gazetteer.unionByName(plurals.where(F.col("text") != "").join(gazetteer, "text", "left_anti"))


def list_readers(entities: DataFrame, properties: DataFrame, most: int) -> DataFrame:
    """(entity, center, roles): whose lists each entity's queries are matched against.

    A central entity has its own list. A neighbour has the lists of the `most` most popular central entities that
    reach it, and `roles` says by which relations, joined by "|".
    """
    reaching = properties.join(entities, "entity", "left_semi").repartition("entity")
    reach = reaching.groupBy(*quick_key("entity", "center"), "weight").agg(
        F.array_join(F.array_sort(F.collect_set("relation")), "|").alias("roles")
    )
    own_first = Window.partitionBy(*quick_key("entity")).orderBy(
        F.col("center") != F.col("entity"), F.desc("weight"), "center"
    )
    ranked = reach.withColumn("rank", F.row_number().over(own_first))
    return ranked.where(F.col("rank") <= most).select("entity", "center", "roles")


def name_lists(properties: DataFrame, gazetteer: DataFrame, readers: DataFrame) -> DataFrame:
    """For each central entity that has `readers`, those and its `names`: every spelling of every value."""
    read = properties.select("center", "relation", "value").join(
        readers.select("center").distinct(), "center", "left_semi"
    )
    name = F.struct("text", "relation", "value", (F.col("value") == F.col("center")).alias("of_center"))
    names = read.join(gazetteer, ["relation", "value"], "inner").select("center", name.alias("name"))
    both = names.unionByName(
        readers.select("center", F.struct("entity", "roles").alias("reader")), allowMissingColumns=True
    )
    gathered = [F.collect_list(column).alias(f"{column}s") for column in ("name", "reader")]
    return (
        both.repartition("center")
        .groupBy(*quick_key("center"))
        .agg(*gathered)
        .select("center", "names", "readers")
    )
