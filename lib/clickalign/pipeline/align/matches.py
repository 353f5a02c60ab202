"""The mentions that a click confirms: those that name a value related to the clicked entity."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.pipeline.align.lists import hashed
from clickalign.pipeline.spark.batches import quick_key

CLICK = ("entity", "url", "source", "weight")


def related_terms(
    terms: DataFrame, readers: DataFrame, lists: DataFrame, plain_values: list[int]
) -> DataFrame:
    """(entity_id, term, meaning) for each term of an entity's queries that its lists have. A word has no meaning."""
    wanted = terms.select("entity_id", "term").distinct()
    found = wanted.join(readers, "entity_id", "inner").join(
        lists.hint("shuffle_hash"), ["center_id", "term"], "inner"
    )
    own, central = F.col("own_id").eqNullSafe(F.col("entity_id")), F.col("central")
    on_its_page = (F.col("center_id") == F.col("entity_id")) | central
    # Fifty lists hold many words and surnames by chance. "It" and "Up" count in queries for their own page.
    counts = (
        F.when(F.col("plain"), own | (~central & F.col("term").isin(plain_values)))
        .when(F.col("shortened") | F.col("reading").isNull(), own | on_its_page)
        .otherwise(True)
    )
    # The entity's own name, or a central entity's, comes before a keyword that is spelled the same.
    order = F.struct((~own).alias("other"), (~central).alias("neighbour"), "shortened").alias("order")
    reading = F.when(F.col("reading").isNotNull(), F.struct(order, "reading.*", "roles"))
    grouped = found.where(counts).repartition("entity_id", "term").groupBy("entity_id", "term")
    gathered = grouped.agg(F.collect_list(reading).alias("readings"))
    likeliest = gathered.withColumn("best", F.array_min("readings")).withColumn(
        "readings", F.array_sort(F.filter("readings", lambda each: each["order"] == F.col("best.order")))
    )
    return likeliest.select(
        "entity_id", "term", F.when(F.col("best").isNotNull(), _meaning()).alias("meaning")
    )


def _meaning() -> Column:
    """`relation` has all that the name may be, joined by "|", and `values` has the first value of each."""
    relations = F.array_distinct("readings.relation")
    values = F.transform(
        relations, lambda name: F.filter("readings", lambda r: r["relation"] == name)[0]["value"]
    )
    return F.struct(
        F.col("best.name"),
        F.array_join(relations, "|").alias("relation"),
        values.alias("values"),
        F.array_sort(F.array_distinct(F.flatten("readings.roles"))).alias("roles"),
        (~F.col("best.order.other")).alias("own"),
        (~F.col("best.order.neighbour")).alias("central"),
    )


def with_matches(mentioned: DataFrame, terms: DataFrame, related: DataFrame) -> DataFrame:
    """Adds each pair's `matches`, in the query's order. Of those that overlap, the better ranked is kept.

    `partial` says that a word outside them belongs to one of the page's values: a half-matched name.
    """
    match = F.struct("rank", F.struct("mention.*", "meaning.*").alias("match"))
    found = terms.join(related, ["entity_id", "term"], "inner").select(
        "text", "entity_id", "position", F.when(F.col("rank").isNotNull(), match).alias("ranked")
    )
    rest = F.struct(*[name for name in mentioned.columns if name != "text"])
    rows = found.unionByName(
        mentioned.select("text", hashed("entity"), rest.alias("pair")), allowMissingColumns=True
    )
    pairs = (
        rows.repartition("text")
        .groupBy(*quick_key("text"), "entity_id")
        .agg(*[F.collect_list(name).alias(name) for name in ("pair", "ranked", "position")])
        .withColumns({"pair": F.col("pair")[0], "matches": F.array_sort("ranked")["match"]})
        .withColumn("matches", F.array_sort(F.aggregate("matches", F.slice("matches", 1, 0), _add_if_free)))
    )
    partial = F.exists("position", lambda position: ~is_matched(position))
    return pairs.select("text", "pair.*", "matches", partial.alias("partial"))


def _add_if_free(kept: Column, match: Column) -> Column:
    overlaps = F.exists(
        kept, lambda other: (other["first"] < match["last"]) & (match["first"] < other["last"])
    )
    return F.when(overlaps, kept).otherwise(F.concat(kept, F.array(match)))


def is_matched(position: Column) -> Column:
    return F.exists("matches", lambda match: (match["first"] <= position) & (position < match["last"]))


def with_choices(aligned: DataFrame) -> DataFrame:
    """Chooses among each query's pairs. One `leads`: the entity whose names cover most of the query.

    `asked` is the most clicked entity that the query does not name, though it names something related. Its
    `roles` are the paths to it from the central entities that the query names, else from any.
    """
    covered = F.aggregate("matches", F.lit(0), lambda words, match: words + match["last"] - match["first"])
    central = F.filter("matches", lambda match: match["central"])
    nearest = F.when(F.size(central) > 0, central).otherwise(F.col("matches"))
    roles = F.array_join(F.array_sort(F.array_distinct(F.flatten(nearest["roles"]))), "|")
    unnamed = (F.size("matches") > 0) & ~F.array_contains("matches.own", True)
    asked = F.when(unnamed, F.struct((-F.col("weight")).alias("order"), *CLICK, roles.alias("roles")))
    best_first = Window.partitionBy(*quick_key("text")).orderBy(F.desc(covered), F.desc("weight"), "entity")
    query = best_first.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    return aligned.withColumns(
        {"leads": F.row_number().over(best_first) == 1, "asked": F.min(asked).over(query).dropFields("order")}
    )
