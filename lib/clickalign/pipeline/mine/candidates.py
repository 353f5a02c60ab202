"""From the pages about each entity to its queries: the walk's second step, and the graph-URL route."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from clickalign.config.settings import WalkSettings
from clickalign.pipeline.ingest.recency import PARTS_OF_A_CLICK
from clickalign.pipeline.mine.graph import UNITS, in_units, two_steps
from clickalign.pipeline.spark.batches import quick_key

# A page that more entities list is a studio's or a shop's home page, and about none of them.
MAX_ENTITIES_PER_PAGE = 5
# An entity with a smaller share of a page's seed clicks walks on to the page's most clicked queries only.
MAJOR_SHARE, QUERIES_FOR_MINORS = 1 / MAX_ENTITIES_PER_PAGE, 30
MAX_UNREACHED = 1_000
_SHARES = ("weight", "probability")


def listed_pages(urls: DataFrame, pages: DataFrame) -> DataFrame:
    """The clicked pages that the graph lists: (url, entity, confidence)."""
    sharing = F.count("*").over(Window.partitionBy("url"))
    clicked = urls.join(pages, "url", "left_semi").withColumn("sharing", sharing)
    few = clicked.where(F.col("sharing") <= MAX_ENTITIES_PER_PAGE)
    return few.select("url", "entity", (1 / F.col("sharing")).alias("confidence"))


def entity_pages(listed: DataFrame, walked: DataFrame, pages: DataFrame) -> DataFrame:
    """Both sources as one table. A page that both find counts as listed and keeps the walk's probability."""
    both = listed.withColumnRenamed("confidence", "listed").join(walked, ["url", "entity"], "full")
    return both.join(pages, "url", "inner").select(
        "url",
        "entity",
        F.when(F.col("listed").isNotNull(), "graph_urls").otherwise("seed_walk").alias("source"),
        F.coalesce("listed", "confidence").alias("confidence"),
        "probability",
        "page_clicks",
    )


def mine_queries(clicks: DataFrame, about: DataFrame, walk: WalkSettings) -> DataFrame:
    """One row for each query and entity that a page joins.

    `recent` is its `clicks` once faded, and `weight` the entity's share of the query's recent clicks.
    `probability` is that of the walk arriving at the query from the entity's seeds, summed over the pages
    between. `url` is the main one.
    """
    paths = _paths(clicks.select("text", "url", "clicks", "recent", "share"), about, walk).select(
        "click.text",
        "about.entity",
        "about.url",
        "about.source",
        "click.clicks",
        "click.share",
        F.round(F.col("click.recent") * PARTS_OF_A_CLICK).cast("long").alias("recent"),
        (F.col("click.share") * F.col("about.confidence")).alias("weight"),
        (F.col("about.probability") * F.col("click.clicks") / F.col("about.page_clicks")).alias(
            "probability"
        ),
    )
    likely = paths.where((F.col("source") == "graph_urls") | (F.col("probability") >= walk.min_probability))
    likely = likely.withColumns({name: in_units(F.col(name)) for name in _SHARES})
    main = F.min(F.struct("source", (-F.col("clicks")).alias("order"), "url"))
    summed = (
        likely.where("share < 1")
        .repartition("text")
        .groupBy(*quick_key("text", "entity"))
        .agg(
            *[main[name].alias(name) for name in ("url", "source")],
            *[F.sum(name).alias(name) for name in ("clicks", "recent", *_SHARES)],
        )
    )
    columns = ["text", "entity", "url", "source", "clicks", "recent", *_SHARES]
    # Most queries clicked one page. They have one path to each entity, and need no shuffle.
    pairs = likely.where("share = 1").select(columns).union(summed.select(columns))
    scales = dict.fromkeys(_SHARES, UNITS) | {"recent": PARTS_OF_A_CLICK}
    return pairs.withColumns({name: F.col(name) / scale for name, scale in scales.items()})


def entity_clicks(mined: DataFrame) -> DataFrame:
    """(entity, clicks): the recent clicks by which linking chooses among namesakes.

    An entity's most clicked query counts for little more than all its others, so that no single one decides.
    """
    parts = F.round(F.col("recent") * PARTS_OF_A_CLICK).cast("long")
    totals = mined.groupBy("entity").agg(F.sum(parts).alias("all"), F.max(parts).alias("most"))
    most, others = F.col("most") / PARTS_OF_A_CLICK, (F.col("all") - F.col("most")) / PARTS_OF_A_CLICK
    clicks = others + F.least(most, others + 1 + F.log10(F.greatest(most, F.lit(1.0))))
    return totals.select("entity", F.ceil(clicks).alias("clicks"))


def unreached_pages(pages: DataFrame, about: DataFrame) -> DataFrame:
    """The most clicked pages with no entity. Those whose path is not shown are one row for each site."""
    unreached = pages.join(about, "url", "left_anti").groupBy(
        F.regexp_replace("url", r"…\w*$", "…").alias("url")
    )
    totals = unreached.agg(F.sum("page_clicks").alias("clicks"), F.sum("queries").alias("queries"))
    return totals.orderBy(F.desc("clicks"), "url").limit(MAX_UNREACHED)


def _paths(edges: DataFrame, about: DataFrame, walk: WalkSettings) -> DataFrame:
    """A page leads to all its queries for a few entities at most, so that a hub never makes this quadratic."""
    if walk.min_page_share >= MAJOR_SHARE:
        return two_steps(about, click=edges, about=about)
    is_minor = (F.col("source") == "seed_walk") & (F.col("confidence") < MAJOR_SHARE)
    major, minor = about.where(~is_minor), about.where(is_minor)
    rank = F.row_number().over(Window.partitionBy("url").orderBy(F.desc("clicks"), "text"))
    ranked = edges.join(minor, "url", "left_semi").withColumn("rank", rank)
    top = ranked.where(F.col("rank") <= QUERIES_FOR_MINORS).drop("rank")
    return two_steps(major, click=edges, about=major).unionByName(two_steps(minor, click=top, about=minor))
