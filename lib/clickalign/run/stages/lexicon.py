"""The stage that compiles the catalog's names, and those learned from clicks."""

import polars as pl
from pyspark.sql import functions as F

from clickalign.pipeline.catalog.lexicon import MAX_NAMES, compile_lexicon
from clickalign.pipeline.spark.batches import collect_rows
from clickalign.run.work import KEPT, Work


def lexicon(work: Work) -> None:
    names, total = best_known_names(work), work.size("gazetteer")
    if work.config.learn.enabled:
        names = pl.concat(
            [names, pl.DataFrame(work.find("learned_names").read_table())], how="diagonal_relaxed"
        )
    work.write(compile_lexicon(names.to_arrow(), work.domain, work.speech).to_files())
    work.counts["names"] = {
        KEPT: min(total, MAX_NAMES),
        "past the lexicon's limit": max(0, total - MAX_NAMES),
    }


def best_known_names(work: Work) -> pl.DataFrame:
    """The part of the gazetteer that a model holds."""
    if work.size("gazetteer") <= MAX_NAMES:
        return pl.DataFrame(work.find("gazetteer").read_table()).drop("share")
    names = work.table("gazetteer").drop("share")
    return collect_rows(names.orderBy(F.desc("weight"), "relation", "value", "text").limit(MAX_NAMES))
