"""The property lists that each clicked entity's queries are matched against.

A list is searched by *terms*. A term is a key of the lexicon, or the hash of one word of a name. Entities and
values are joined by 64-bit hashes, which Spark sorts and shuffles several times as fast as their URIs.
"""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.pipeline.spark.batches import in_groups

# A longer name is a description, as a shop's titles are. A query with one of its words names no half of it.
LONGEST_HALF_MATCHED = 6


def hashed(name: str) -> Column:
    return F.xxhash64(name).alias(f"{name}_id")


def _value_id() -> Column:
    return F.xxhash64("relation", "value").alias("value_id")


def list_readers(entities: DataFrame, properties: DataFrame, most: int) -> DataFrame:
    """(entity_id, center_id, roles): whose lists each entity's queries are matched against.

    A central entity has its own list. A neighbour has the lists of the `most` most popular central entities that
    reach it, and `roles` says by which relations.
    """
    links = properties.where(F.col("entity").isNotNull()).select(
        hashed("entity"), hashed("center"), "relation", "weight"
    )
    reaching = links.join(entities.select(hashed("entity")), "entity_id", "left_semi")
    reach = in_groups(reaching, "entity_id", "center_id", "weight").agg(
        F.collect_set("relation").alias("roles")
    )
    own_first = Window.partitionBy("entity_id").orderBy(
        F.col("center_id") != F.col("entity_id"), F.desc("weight"), "center_id"
    )
    ranked = reach.withColumn("rank", F.row_number().over(own_first))
    return ranked.where(F.col("rank") <= most).select("entity_id", "center_id", "roles")


def query_terms(pairs: DataFrame, plain_words: frozenset[str]) -> DataFrame:
    """A row for each `mention` of each (query, entity) pair, with its `rank`, and for each telling word."""
    pair = [F.col("text"), hashed("entity")]
    mentions = pairs.select(*pair, F.posexplode("mentions").alias("rank", "mention"))
    words = pairs.select(*pair, F.posexplode(F.split("text", " ")).alias("position", "word"))
    telling = words.where(~F.col("word").isin(sorted(plain_words))).withColumn("term", F.xxhash64("word"))
    return mentions.withColumn("term", F.col("mention.key").cast("long")).unionByName(
        telling.drop("word"), allowMissingColumns=True
    )


def value_terms(gazetteer: DataFrame, meanings: DataFrame, terms: DataFrame, center: str) -> DataFrame:
    """Each value with each typed term that it has. For a name, `reading` says which value it is."""
    values = gazetteer.withColumns(
        {
            "value_id": _value_id(),
            "known_id": F.xxhash64("relation", F.coalesce("entity", "name")),
            "own_id": F.when(F.col("entity").isNotNull(), hashed("entity")),
            "central": F.col("relation") == center,
            "words": F.split("text", " "),
        }
    )
    known = meanings.withColumn("known_id", F.xxhash64("relation", "known_as")).drop("relation")
    names = known.join(values.drop("name"), "known_id", "inner").select(
        "value_id",
        F.col("key").cast("long").alias("term"),
        *("central", "own_id", "plain", "shortened"),
        F.struct("relation", "value", "name").alias("reading"),
    )
    short = values.where(F.size("words") <= LONGEST_HALF_MATCHED).withColumn("word", F.explode("words"))
    words = short.select("value_id", F.xxhash64("word").alias("term"), "central")
    typed = words.join(terms.where(F.col("rank").isNull()).select("term").distinct(), "term", "left_semi")
    # A value has a gazetteer row for each of its names.
    return names.distinct().unionByName(typed, allowMissingColumns=True)


def term_lists(properties: DataFrame, readers: DataFrame, values: DataFrame) -> DataFrame:
    """The rows of `values` for each central entity that has the value, and is read."""
    read = properties.select(hashed("center"), _value_id()).join(readers, "center_id", "left_semi")
    return read.join(values, "value_id", "inner").drop("value_id")
