"""The stages that go from clicks to labelled datasets."""

from pyspark.sql import functions as F

from clickalign.errors import UserError
from clickalign.pipeline.align import routing
from clickalign.pipeline.align.lists import list_readers, name_lists, with_plurals
from clickalign.pipeline.ingest.counts import page_totals
from clickalign.pipeline.label import datasets
from clickalign.pipeline.label.labeller import Labeller
from clickalign.pipeline.label.links import with_link_counts
from clickalign.pipeline.mine.candidates import entity_pages, listed_pages, mine_queries
from clickalign.pipeline.mine.walk import seed_clicks, seed_queries, walk_to_pages
from clickalign.pipeline.spark.batches import collect_table, thinned
from clickalign.pipeline.train.samples import collect_examples
from clickalign.run.stages.inputs import kept_clicks
from clickalign.run.work import Work

# About the most queries that reach the driver, to learn roles and link probabilities from.
ROLE_SAMPLE, LINK_SAMPLE = 60_000, 300_000


def mine(work: Work) -> None:
    settings, clicks = work.config.mine, kept_clicks(work)
    pages = work.save("pages", page_totals(clicks))
    listed = work.save("listed", listed_pages(work.table("urls"), pages))
    if "graph_urls" in settings.sources and not work.size("listed"):
        _refuse_if_graph_lists_urls(work)
    walked = listed.select("url", "entity", "confidence", F.lit(0.0).alias("probability")).limit(0)
    if "seed_walk" in settings.sources:
        seeds = work.save("seeds", seed_queries(work.table("gazetteer"), work.domain))
        seeded = work.save("seed_clicks", seed_clicks(clicks, seeds))
        walked = walk_to_pages(seeded, seeds, pages, listed, settings.walk)
    known = listed if "graph_urls" in settings.sources else listed.limit(0)
    about = work.save("about", entity_pages(known, walked, pages))
    if not work.size("about"):
        raise UserError(
            "No click reaches the graph: no clicked URL or id is an entity's, and the walk from seed queries "
            "found no page. Give the entities their pages (domain.urls), or give the domain seeds that the log holds."
        )
    work.count("pairs", work.save("mined", mine_queries(clicks, about, settings.walk)), "source")
    unreached = pages.join(about, "url", "left_anti").withColumnRenamed("page_clicks", "clicks")
    work.save("unreached", unreached.orderBy(F.desc("clicks"), "url").limit(1000))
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


def align(work: Work) -> None:
    settings, speech, properties = work.config.align, work.speech, work.table("properties")
    readers = work.save(
        "readers", list_readers(work.table("about"), properties, settings.centers_per_neighbour)
    )
    names = with_plurals(work.table("gazetteer"), work.domain.center.name, speech)
    work.save("lists", name_lists(properties, names, readers))
    tables = work.find("mined"), work.find("lists")
    work.save_partitioned(routing.align(work.spark, *tables, speech.plain_words, settings.min_score))


def label(work: Work) -> None:
    settings, seed, center = work.config.label, work.config.seed, work.domain.center.name
    evidence = datasets.gather_evidence(kept_clicks(work), work.table("aligned"), seed)
    sample = collect_table(thinned(evidence, ROLE_SAMPLE / work.size("log"), seed))
    labeller = Labeller(sample, work.lexicon, work.speech, center, settings)
    rows = work.size("log") + work.size("aligned")
    work.save_partitioned(datasets.label_queries(evidence, rows, labeller, settings))

    queries, implicit = work.table("queries"), work.table("implicit")
    work.save("explicit", datasets.explicit_set(queries, center, settings, seed))
    work.save("patterns", datasets.rank_patterns(implicit))
    for name in ("explicit", "implicit", "slots"):
        work.count(name, queries, f"not_in_{name}")
    if beyond := work.counts["explicit"].get("kept", 0) - work.size("explicit"):
        work.counts["explicit"] |= {"kept": work.size("explicit"), "past label.explicit_sample": beyond}
    work.count("asked", implicit, "relation")

    seen = thinned(queries.where(~F.col("held_out")), LINK_SAMPLE / work.size("queries"), seed)
    work.write(with_link_counts(work.lexicon, collect_examples(seen, F.lit(None), F.lit(1))).to_files())
    split = labeller.split.after
    (work.folder / "split.json").write_json({"by": f"date, after {split}" if split else "hash"})
