"""The stage that gathers what the tagger and the classifier learn from."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.formats.labelled import read_labelled
from clickalign.model.example import MINED, OFF_DOMAIN, Example
from clickalign.pipeline.label.labeller import NO_ENTITY
from clickalign.pipeline.spark.batches import map_rows, sample
from clickalign.pipeline.train.cleaning import HALF_MATCHED
from clickalign.pipeline.train.examples import Composer
from clickalign.pipeline.train.human import HUMAN_WEIGHT, human_examples
from clickalign.pipeline.train.phrasebook import phrasebook_of
from clickalign.pipeline.train.samples import (
    SORTED_QUERIES,
    collect_titles,
    common_pattern,
    covering_sample,
    folded_by_pattern,
    sample_size,
    thinned_out,
)
from clickalign.pipeline.train.stored import STORED, as_stored, collect_examples, from_row, to_row, to_table
from clickalign.pipeline.train.title_words import Title
from clickalign.run.work import Work

TITLES = 20_000
FOLDED = "folded"
"""The table of every labelled query's pattern. It has no rows where the sample holds them all."""


def examples(work: Work) -> None:
    settings, seed = work.config.examples, work.config.seed
    composed = [] if settings.labelled and settings.labelled.alone else _automatic_examples(work)
    if settings.labelled:
        labelled = read_labelled(settings.labelled.path)
        # One shuffle, so a smaller limit gives a subset of a larger one.
        random.Random(seed).shuffle(labelled)
        composed += human_examples(labelled[: settings.labelled.limit], HUMAN_WEIGHT if composed else 1)
    work.save_sample("examples", to_table(composed))
    if not (work.folder / FOLDED).exists():
        work.save_sample(FOLDED, to_table([]))
    work.counts["examples"] = dict(Counter(example.origin for example in composed))


def _automatic_examples(work: Work) -> list[Example]:
    config, settings, seed = work.config, work.config.examples, work.config.seed
    seen, titles, logged = (
        work.table("queries").where(~F.col("held_out")),
        _titles(work),
        work.size("queries"),
    )
    usable, size = _usable(seen, work, half_matched=bool(titles)), settings.max_mined or sample_size(logged)
    pattern = common_pattern(work.lexicon.ordinary) if logged > SORTED_QUERIES else F.col("pattern")
    folded = folded_by_pattern(usable, pattern, seed)
    if logged > SORTED_QUERIES:
        folded = work.save("common_patterns", folded)
        usable = thinned_out(usable, folded, usable.count(), size, seed)
    reached = collect_examples(
        covering_sample(usable, pattern, size, seed), F.col("relation"), F.col("weight"), F.col("origin")
    )
    left = sample(seen.where(F.col("not_in_slots") == NO_ENTITY), settings.off_domain, seed)
    unreached = collect_examples(left, F.lit(None), F.lit(1), OFF_DOMAIN)
    composer = Composer(reached, unreached, titles, work.lexicon, work.domain, config, work.privacy)
    if composer.cues:
        work.write(composer.cues.to_files())
    if len(reached) == size and config.classifier.method == "tagged":
        work.save(FOLDED, _mended(folded, composer))
        work.counts[FOLDED] = {"patterns": work.size(FOLDED)}
    return composer.examples()


def _usable(queries: DataFrame, work: Work, half_matched: bool) -> DataFrame:
    """Cleaning can mend a query in which no name was found, and with long titles a half-matched one."""
    settings = work.config.examples
    wanted = {"all": F.lit(True), "none": F.lit(False)}.get(settings.mined, F.col(settings.mined))
    weight = F.when(F.col("natural"), 1).otherwise(work.config.label.keyword_weight)
    is_partial = F.col("not_in_slots").isNotNull() & (F.size("slots") > 0)
    mendable = F.col("entity").isNotNull() & (~is_partial | F.lit(half_matched))
    usable = mendable if settings.clean else F.col("not_in_slots").isNull()
    return queries.where(usable & wanted & (weight > 0)).select(
        "text",
        "slots",
        "pattern",
        "asked.relation",
        (weight * F.coalesce("asked.weight", F.lit(1))).alias("weight"),
        F.when(is_partial, HALF_MATCHED).otherwise(MINED).alias("origin"),
    )


def _mended(folded: DataFrame, composer: Composer) -> DataFrame:
    """One mended query for each pattern. Its weight grows slowly, so that no pattern drowns the others."""
    stored = as_stored(
        folded.where(F.size("slots") > 0), F.col("relation"), F.log1p("total"), F.col("origin")
    )
    shared = folded.sparkSession.sparkContext.broadcast(composer.mender)

    def mended(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
        if (example := shared.value.mended(from_row(row))) and example.slots and example.implicit:
            yield to_row(example)

    return map_rows(stored, mended, STORED)


def _titles(work: Work) -> list[Title]:
    """Only where a relation gives the kind of product."""
    book, domain = phrasebook_of(work.config.language.code), work.domain
    if work.config.examples.phrases and book.heads(domain):
        return collect_titles(work.table("entities"), work.table("properties"), domain.center.name, TITLES)
    return []
