"""The two-step walk on a log with hubs, beside an unpruned GraphFrames motif."""

from functools import partial

from finished import arguments_for, finished_run, timed
from graphframes import GraphFrame
from measure import print_table
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from clickalign.config.settings import WalkSettings
from clickalign.pipeline.ingest.counts import page_totals
from clickalign.pipeline.mine.candidates import entity_pages, mine_queries
from clickalign.pipeline.mine.walk import seed_clicks, walk_to_pages
from clickalign.run.stages.clicks import kept_clicks
from clickalign.run.work import Work

TOP = 20
WALKS = {
    "pruned for cost": WalkSettings(
        check_seeds=False,
        min_page_probability=0,
        min_page_share=0,
        min_return_probability=0,
        min_probability=0,
    ),
    "default": WalkSettings(),
}


def pruned(work: Work, seeds: DataFrame, name: str, walk: WalkSettings) -> DataFrame:
    clicks, listed = kept_clicks(work), work.table("listed")
    pages = work.save(f"{name}-pages", page_totals(clicks))
    seeded = work.save(f"{name}-seed-clicks", seed_clicks(clicks, seeds))
    walked = walk_to_pages(seeded, seeds, pages, listed, walk)
    about = work.save(f"{name}-about", entity_pages(listed.limit(0), walked, pages))
    return work.save(name, mine_queries(clicks, about, walk))


def unpruned(work: Work, seeds: DataFrame, name: str) -> DataFrame:
    """Every path from a seed through a page to a query, summed. The likeliest page between is `url`."""
    clicks = kept_clicks(work)
    back = F.col("clicks") / F.sum("clicks").over(Window.partitionBy("url"))
    clicked = clicks.select(
        F.col("text").alias("src"), F.col("url").alias("dst"), "share", back.alias("back")
    )
    seeded = seeds.select(F.col("entity").alias("src"), F.col("text").alias("dst"))
    edges = clicked.unionByName(seeded, allowMissingColumns=True)
    vertices = edges.select(F.col("dst").alias("id")).distinct()
    # The seeds come first. Joined last, they would leave Spark to pair up all queries of every page.
    motif = "()-[seed]->(query); (query)-[out]->(page); ()-[back]->(page)"
    paths = GraphFrame(vertices, edges).find(motif)
    paths = paths.where("seed.share is null and out.share is not null and back.share is not null")
    step = F.col("out.share") * F.col("back.back")
    arrivals = paths.groupBy(F.col("seed.src").alias("entity"), F.col("back.src").alias("text"))
    return work.save(name, arrivals.agg(F.sum(step).alias("mass"), F.max_by("page.id", step).alias("url")))


def kept_shares(everything: DataFrame, ours: DataFrame) -> list[list[object]]:
    """The generator's pages end in their entity's path, which tells an entity's own page from any other."""
    rank = F.row_number().over(Window.partitionBy("entity").orderBy(F.desc("mass"), "text"))
    top = everything.withColumn("rank", rank).where(F.col("rank") <= TOP)
    route = (
        F.when(F.substring_index("url", "/", -2) == F.substring_index("entity", "/", -2), "its own page")
        .when(~F.col("url").contains("/"), "a home page")
        .otherwise("another entity's page")
    )
    kept = ours.select("entity", "text", F.lit(100.0).alias("kept"))
    shares = top.join(kept, ["entity", "text"], "left").withColumn("route", route).rollup("route")
    rows = shares.agg(F.count("*"), F.avg(F.coalesce("kept", F.lit(0.0)))).orderBy("route").collect()
    return [[name or "any page", f"{count:,}", share] for name, count, share in rows]


def main() -> None:
    work = finished_run(arguments_for(__doc__).parse_args().run, "walk")
    seeds = work.table("seeds")
    jobs = {"unpruned": unpruned} | {name: partial(pruned, walk=walk) for name, walk in WALKS.items()}
    seconds = {}
    for name, job in jobs.items():
        job(work, seeds, f"warm {name}")
        seconds[name] = timed(partial(job, work, seeds, name))[0]
    rows = [
        [name, time, seconds["unpruned"] / time, f"{work.size(name):,}"] for name, time in seconds.items()
    ]
    print_table(f"A log of {work.size('log'):,} edges", ["Walk", "Seconds", "Lead", "Pairs"], rows)
    # The run's own table, `mined`, joins the default walk with the pages that the graph lists.
    for name in (*WALKS, "mined"):
        shares = kept_shares(work.table("unpruned"), work.table(name))
        print_table(
            f"{name}: each entity's top {TOP} of the unpruned walk",
            ["Reached through", "Queries", "Kept, %"],
            shares,
        )


if __name__ == "__main__":
    main()
