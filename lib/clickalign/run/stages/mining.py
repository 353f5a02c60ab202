"""The stage that joins queries to entities."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.errors import UserError
from clickalign.pipeline.ingest.counts import page_totals
from clickalign.pipeline.mine.candidates import entity_pages, listed_pages, mine_queries, unreached_pages
from clickalign.pipeline.mine.walk import seed_clicks, seed_queries, walk_to_pages
from clickalign.run.stages.clicks import kept_clicks, listed_urls
from clickalign.run.work import Work


def mine(work: Work) -> None:
    settings, clicks = work.config.mine, kept_clicks(work)
    has_seeds = any(getattr(part, "seeds", []) for part in work.domain.parts().values())
    walks = has_seeds and "seed_walk" in settings.sources

    def clicked() -> tuple[DataFrame, DataFrame]:
        pages = work.save("pages", page_totals(clicks))
        return pages, work.save("listed", listed_pages(listed_urls(work), pages))

    def seeded() -> None:
        if walks:
            seeds = work.save("seeds", seed_queries(work.table("gazetteer"), work.domain))
            work.save("seed_clicks", seed_clicks(clicks, seeds))

    (pages, listed), _ = work.together(clicked, seeded)
    if "graph_urls" in settings.sources and not work.size("listed"):
        _refuse_if_graph_lists_urls(work)
    walked = listed.select("url", "entity", "confidence", F.lit(0.0).alias("probability")).limit(0)
    if walks and work.size("seed_clicks"):
        walked = walk_to_pages(work.table("seed_clicks"), work.table("seeds"), pages, listed, settings.walk)
    known = listed if "graph_urls" in settings.sources else listed.limit(0)
    about = work.save("about", entity_pages(known, walked, pages))
    if not work.size("about"):
        raise UserError(
            "No click reaches the graph: no clicked URL or id is an entity's, and the walk from seed queries "
            "found no page. Give the entities their pages (domain.urls), or give the domain seeds that the log holds."
        )
    mined, _ = work.save_all(
        mined=mine_queries(clicks, about, settings.walk), unreached=unreached_pages(pages, about)
    )
    work.count("pairs", mined, "source")
    work.counts["pages"] = {"clicked": work.size("pages"), "joined to an entity": work.size("about")}


def _refuse_if_graph_lists_urls(work: Work) -> None:
    """A graph without URLs can still be reached by the walk; one whose URLs all miss is set up wrongly."""
    listed = work.table("entities").select(F.min(F.array_min("urls"))).collect()[0][0]
    if listed is not None:
        clicked = work.table("pages").orderBy(F.desc("page_clicks"), "url").take(1)[0]["url"]
        raise UserError(
            f"No URL in the click log reaches the graph. The log has {clicked} and the graph {listed}. "
            "Check domain.urls and base_url, or set mine.sources to seed_walk."
        )
