"""The stage that finds the related names in each mined query."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.model.matcher import ClickMatcher
from clickalign.pipeline.align.chance import confirmed_contexts, in_contexts
from clickalign.pipeline.align.lists import list_readers, query_terms, term_lists, value_terms
from clickalign.pipeline.align.matches import CLICK, related_terms, with_choices, with_matches
from clickalign.pipeline.align.mentions import meanings_of, with_mentions
from clickalign.run.stages.clicks import kept_clicks
from clickalign.run.work import Work


def align(work: Work) -> None:
    """Writes `aligned`: a row for each mined pair, and one with no entity for each other query."""
    queries = kept_clicks(work).where("leads")
    logged = queries.select("text", "query", F.col("query_clicks").alias("clicks"), "first_seen")
    align_pairs(work, logged, work.table("mined"))


def align_pairs(work: Work, queries: DataFrame, mined: DataFrame) -> DataFrame:
    settings, center, plain_words = work.config.align, work.domain.center.name, work.speech.plain_words
    properties, gazetteer = work.table("properties"), work.table("gazetteer")
    matcher = work.spark.sparkContext.broadcast(ClickMatcher(work.lexicon, plain_words))
    clicked = queries.join(mined.select("text", *CLICK), "text", "left")
    mentioned, readers = work.save_all(
        mentioned=with_mentions(clicked, matcher, settings.min_score),
        readers=list_readers(mined.select("entity"), properties, settings.centers_per_neighbour),
    )
    pairs = mentioned.where(F.col("entity").isNotNull())
    terms = query_terms(pairs, plain_words)
    values = work.save("value_terms", value_terms(gazetteer, meanings_of(pairs, matcher), terms, center))
    matcher.unpersist()

    confirmed = []
    if not (plain := values.where(F.col("plain") & ~F.col("central"))).isEmpty():
        confirmed = confirmed_contexts(terms, pairs, term_lists(properties, readers, plain))
    lists = term_lists(properties, readers, values)
    related = related_terms(terms, readers, lists, [key for key, _ in confirmed])
    return work.save("aligned", with_choices(with_matches(mentioned, in_contexts(terms, confirmed), related)))
