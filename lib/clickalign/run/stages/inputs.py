"""The stage that compiles the catalog's names."""

from pyspark.sql import functions as F

from clickalign.pipeline.catalog.lexicon import MAX_NAMES, compile_lexicon
from clickalign.pipeline.spark.batches import collect_table
from clickalign.run.work import KEPT, Work


def lexicon(work: Work) -> None:
    names, total = work.table("gazetteer").drop("share"), work.size("gazetteer")
    if total > MAX_NAMES:
        names = names.orderBy(F.desc("weight"), "relation", "value", "text").limit(MAX_NAMES)
    work.write(compile_lexicon(collect_table(names), work.domain, work.speech).to_files())
    work.counts["names"] = {
        KEPT: min(total, MAX_NAMES),
        "past the lexicon's limit": max(0, total - MAX_NAMES),
    }
