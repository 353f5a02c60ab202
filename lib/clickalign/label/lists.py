"""The names that each entity's queries are matched against."""

from functools import partial

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from clickalign.batches import quick_key, with_text
from clickalign.build.forms import CATEGORY, category_plural
from clickalign.text.speech import Speech


def with_plurals(gazetteer: DataFrame, center: str, speech: Speech) -> DataFrame:
    """Adds "comedies", which is too far from "comedy" to match it, unless that is a name of its own."""
    categories = gazetteer.where(
        (F.col("count") >= CATEGORY) & (F.col("relation") != center) & ~F.col("grouped")
    )
    plurals = with_text(categories.drop("text"), "text", partial(category_plural, speech=speech), "spelling")
    return gazetteer.unionByName(plurals.where(F.col("text") != "").join(gazetteer, "text", "left_anti"))


def name_lists(properties: DataFrame, gazetteer: DataFrame, entities: DataFrame, most: int) -> DataFrame:
    """Each central entity's `names`, which are all spellings of its values, and their `readers`.

    Readers are those of the `entities` whose queries are matched against the list. A central entity reads its
    own. A neighbour reads the lists of the `most` most popular central entities that reach it, and `roles` says
    by which relations, joined by "|".
    """
    spelled = properties.select("center", "relation", "value").join(gazetteer, ["relation", "value"], "inner")
    name = F.struct("text", "relation", "value", (F.col("value") == F.col("center")).alias("of_center"))
    reaching = properties.join(entities, "entity", "left_semi").repartition("entity")
    reach = reaching.groupBy(*quick_key("entity", "center"), "weight").agg(
        F.array_join(F.array_sort(F.collect_set("relation")), "|").alias("roles")
    )
    own_first = Window.partitionBy(*quick_key("entity")).orderBy(
        F.col("center") != F.col("entity"), F.desc("weight"), "center"
    )
    readers = reach.withColumn("rank", F.row_number().over(own_first)).where(F.col("rank") <= most)
    both = spelled.select("center", name.alias("name")).unionByName(
        readers.select("center", F.struct("entity", "roles").alias("reader")), allowMissingColumns=True
    )
    gathered = [F.collect_list(column).alias(f"{column}s") for column in ("name", "reader")]
    lists = both.repartition("center").groupBy(*quick_key("center")).agg(*gathered)
    return lists.select("center", "names", "readers").where(F.size("readers") > 0)
