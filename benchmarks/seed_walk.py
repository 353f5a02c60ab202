"""What the seed walk adds on the movie benchmark, whose graph does not list the pages on reviews.example."""

import argparse
from pathlib import Path

from finished import finished_run
from measure import print_table
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from clickalign.pipeline.ingest.counts import page_totals
from clickalign.pipeline.mine.candidates import entity_pages, listed_pages, mine_queries
from clickalign.pipeline.mine.walk import seed_clicks, walk_to_pages
from clickalign.run.stages.clicks import kept_clicks, listed_urls
from clickalign.run.work import Work

UNLISTED_SITE = "reviews.example/"


def walk_without(work: Work, hidden: DataFrame, seeds: DataFrame) -> DataFrame:
    """The walk alone, on the log less the `hidden` (text, url) edges."""
    left = kept_clicks(work).join(hidden, ["text", "url"], "left_anti")
    share = F.col("recent") / F.sum("recent").over(Window.partitionBy("text"))
    clicks, walk = work.save("left", left.withColumn("share", share)), work.config.mine.walk
    pages = page_totals(clicks)
    listed = listed_pages(listed_urls(work), pages)
    walked = walk_to_pages(seed_clicks(clicks, seeds), seeds, pages, listed, walk)
    about = entity_pages(listed.limit(0), walked, pages)
    return work.save("walked", mine_queries(clicks, work.save("walked-pages", about), walk))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the output folder of conf/benchmark.yaml")
    work = finished_run(
        parser.parse_args().run, "seed-walk", Path(__file__).parent.parent / "conf/benchmark.yaml"
    )
    seeds = work.table("seeds")
    # A seed would only find itself.
    clicks = kept_clicks(work).join(seeds, "text", "left_anti")
    listed = clicks.join(work.table("listed"), "url", "inner").select("text", "url", "entity")
    on_site = clicks.where(F.col("url").startswith(UNLISTED_SITE)).select("text").distinct()

    only_unlisted = on_site.join(listed, "text", "left_anti")
    recovered = only_unlisted.join(work.table("mined"), "text", "left_semi")
    hidden = work.save("hidden", listed.join(on_site, "text", "left_semi"))
    both = hidden.select("text").distinct()
    found = walk_without(work, hidden, seeds).join(both, "text", "left_semi")
    right = found.join(hidden, ["text", "entity"], "left_semi")

    shares = [
        ("Recovered, of queries that clicked no listed page", recovered, only_unlisted),
        ("Recovered, of queries whose listed clicks are hidden", found.select("text").distinct(), both),
        ("Precision: of the entities found for those, the ones that a hidden click went to", right, found),
    ]
    counts = [(name, part.count(), whole.count()) for name, part, whole in shares]
    rows = [[name, f"{part:,} of {whole:,}", 100 * part / whole] for name, part, whole in counts]
    print_table(
        f"Queries other than seeds that clicked {UNLISTED_SITE}",
        ["Measure", "Count", "%"],
        rows,
        "simulated clicks",
    )


if __name__ == "__main__":
    main()
