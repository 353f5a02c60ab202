"""The mentions that a click confirms: those that name a value related to the clicked entity."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.pipeline.align.lists import hashed
from clickalign.pipeline.spark.batches import in_groups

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
    grouped = in_groups(
        found.where(counts).select("entity_id", "term", reading.alias("reading")), "entity_id", "term"
    )
    gathered = grouped.agg(F.sort_array(F.collect_list("reading")).alias("readings"))
    as_likely = F.filter("readings", lambda each: each["order"] == F.col("best.order"))
    likeliest = gathered.withColumn("best", F.get("readings", 0)).withColumn(
        "readings", F.when(F.size("readings") > 1, as_likely).otherwise(F.col("readings"))
    )
    return likeliest.select(
        "entity_id", "term", F.when(F.col("best").isNotNull(), _meaning()).alias("meaning")
    )


def _meaning() -> Column:
    """`relation` has all that the name may be, joined by "|", and `values` has the first value of each."""
    relations = F.array_distinct("readings.relation")
    values = F.transform(
        relations,
        lambda name: F.element_at("readings.value", F.array_position("readings.relation", name).cast("int")),
    )
    return F.struct(
        F.col("best.name"),
        F.array_join(relations, "|").alias("relation"),
        values.alias("values"),
        F.sort_array(F.array_distinct(F.flatten("readings.roles"))).alias("roles"),
        (~F.col("best.order.other")).alias("own"),
        (~F.col("best.order.neighbour")).alias("central"),
    )


def with_matches(mentioned: DataFrame, terms: DataFrame, related: DataFrame) -> DataFrame:
    """Adds each pair's `matches`, in the query's order. Of those that overlap, the better ranked is kept.

    `outside` has the other words. `partial` says that one of those belongs to one of the page's values: a
    half-matched name.
    """
    match = F.struct("rank", F.struct("mention.*", "meaning.*").alias("match"))
    found = terms.join(related.hint("shuffle_hash"), ["entity_id", "term"], "inner").select(
        "text", "entity_id", "position", F.when(F.col("rank").isNotNull(), match).alias("ranked")
    )
    rest = F.struct(*[name for name in mentioned.columns if name != "text"])
    rows = found.unionByName(
        mentioned.select("text", hashed("entity"), rest.alias("pair")), allowMissingColumns=True
    )
    gathered = in_groups(rows.withColumn("text_id", F.xxhash64("text")), "text_id", "text", "entity_id").agg(
        *[F.collect_list(name).alias(name) for name in ("pair", "ranked", "position")]
    )
    taken = F.flatten(F.transform("matches", lambda match: F.sequence(match["first"], match["last"] - 1)))
    pairs = (
        gathered.withColumns({"matches": F.sort_array("ranked")["match"], "words": F.split("text", " ")})
        .withColumn("matches", F.sort_array(F.aggregate("matches", F.slice("matches", 1, 0), _add_if_free)))
        .withColumn("free", F.array_except(F.sequence(F.lit(0), F.size("words") - 1), taken))
    )
    return pairs.withColumn("pair", F.col("pair")[0]).select(
        *("text_id", "text", "pair.*", "matches"),
        F.transform("free", lambda position: F.col("words")[position]).alias("outside"),
        F.arrays_overlap("position", "free").alias("partial"),
    )


def _add_if_free(kept: Column, match: Column) -> Column:
    overlaps = F.exists(
        kept, lambda other: (other["first"] < match["last"]) & (match["first"] < other["last"])
    )
    return F.when(overlaps, kept).otherwise(F.concat(kept, F.array(match)))


def with_choices(aligned: DataFrame) -> DataFrame:
    """Chooses among each query's pairs. One `leads`: the entity whose names cover most of the query.

    `asked` is the most clicked entity that the query does not name, though it names something related. Its
    `roles` are the paths to it from the central entities that the query names, else from any.
    """
    central = F.filter("matches", lambda match: match["central"])
    nearest = F.when(F.array_contains("matches.central", True), central).otherwise(F.col("matches"))
    roles = F.array_join(F.sort_array(F.array_distinct(F.flatten(nearest["roles"]))), "|")
    unnamed = (F.size("matches") > 0) & ~F.array_contains("matches.own", True)
    asked = F.when(unnamed, F.struct((-F.col("weight")).alias("order"), *CLICK, roles.alias("roles")))
    best_first = Window.partitionBy("text_id", "text").orderBy(F.size("outside"), F.desc("weight"), "entity")
    query = best_first.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    return aligned.withColumns(
        {"leads": F.row_number().over(best_first) == 1, "asked": F.min(asked).over(query).dropFields("order")}
    ).drop("text_id")
