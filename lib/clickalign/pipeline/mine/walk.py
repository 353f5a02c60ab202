"""The walk's first step: from each entity's seed queries to the pages that are about it."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from clickalign.config.domain import Domain
from clickalign.config.settings import WalkSettings
from clickalign.pipeline.mine.graph import in_units, two_steps
from clickalign.text.tokens import normalise


def seed_queries(gazetteer: DataFrame, domain: Domain) -> DataFrame:
    """Each seed template filled with each name of its relation: (entity, text, weight)."""
    filled = [F.lit(None).cast("string")]
    for name, part in domain.parts().items():
        for template in getattr(part, "seeds", []):
            before, after = map(normalise, template.split("{}"))
            seed = F.trim(F.concat_ws(" ", F.lit(before), "text", F.lit(after)))
            filled.append(F.when(F.col("relation") == name, seed))
    seeds = gazetteer.where(F.col("entity").isNotNull()).select(
        "entity", F.explode(F.array_compact(F.array(*filled))).alias("text"), "weight"
    )
    return seeds.groupBy("entity", "text").agg(F.sum("weight").alias("weight"))


def seed_clicks(clicks: DataFrame, seeds: DataFrame) -> DataFrame:
    """The small part of the log that the first step needs."""
    return clicks.join(seeds, "text", "left_semi").select("text", "url", "clicks", "share")


def walk_to_pages(
    clicks: DataFrame, seeds: DataFrame, pages: DataFrame, listed: DataFrame, walk: WalkSettings
) -> DataFrame:
    """(url, entity, probability, confidence) for the pages that survive pruning, from the seeds' `clicks`.

    `probability` is that of stepping from the entity's seeds to the page, and `confidence` the entity's share
    of all seed clicks on the page. A home page fails on that share, or on the way back to the seeds.
    """
    listed = listed.join(clicks, "url", "left_semi")
    steps = two_steps(clicks, seed=seeds, click=clicks).select(
        "seed.entity", "seed.text", "seed.weight", "click.url", "click.clicks", "click.share"
    )
    meant = _unambiguous(steps, listed) if walk.check_seeds else steps.withColumn("foreign", F.lit(False))
    entity, page = Window.partitionBy("entity"), Window.partitionBy("url")
    arrivals = meant.groupBy("entity", "url").agg(
        F.sum(in_units(F.col("share"))).alias("mass"),
        F.sum("clicks").alias("clicks"),
        F.max("foreign").alias("foreign"),
    )
    scored = arrivals.withColumns(
        {
            "probability": F.col("mass") / F.sum("mass").over(entity),
            "confidence": F.col("clicks") / F.sum("clicks").over(page),
        }
    ).join(pages, "url", "inner")
    likely = scored.where(
        ~F.col("foreign")
        & (F.col("probability") >= walk.min_page_probability)
        & (F.col("confidence") >= walk.min_page_share)
        & (F.col("clicks") / F.col("page_clicks") >= walk.min_return_probability)
    )
    rank = F.row_number().over(entity.orderBy(F.desc("probability"), "url"))
    best = likely.withColumn("rank", rank).where(F.col("rank") <= walk.pages_per_entity)
    return best.select("url", "entity", "probability", "confidence")


def _unambiguous(steps: DataFrame, listed: DataFrame) -> DataFrame:
    """Keeps the seeds that mean their entity, going by the clicks on pages that the graph lists.

    Of namesakes, the one whose pages got the most clicks has the seed; without such clicks, the most popular.
    A seed is dropped when its listed clicks went mostly elsewhere, or when it has none though the entity's
    other seeds do ("flash movie", clicking tutorials). `foreign` marks a page listed for others only.
    """
    owners = listed.groupBy("url").agg(F.collect_set("entity").alias("owners"))
    own = F.coalesce(F.array_contains("owners", F.col("entity")), F.lit(False))
    marked = steps.join(owners, "url", "left").withColumn("foreign", F.col("owners").isNotNull() & ~own)
    seed = Window.partitionBy("text", "entity")
    counted = marked.repartition("text").withColumns(
        {
            "own": F.sum(F.when(own, F.col("clicks")).otherwise(0)).over(seed),
            "others": F.sum(F.when(F.col("foreign"), F.col("clicks")).otherwise(0)).over(seed),
        }
    )
    namesakes = Window.partitionBy("text").orderBy(F.desc("own"), F.desc("weight"), "entity")
    chosen = counted.withColumn("rank", F.dense_rank().over(namesakes)).where("rank = 1 and own >= others")
    confirmed = F.max("own").over(Window.partitionBy("entity")) > 0
    return chosen.withColumn("confirmed", confirmed).where("own > 0 or not confirmed")
