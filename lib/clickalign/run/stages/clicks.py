"""The stage that adds up the log."""

from pyspark.sql import DataFrame

from clickalign.errors import UserError
from clickalign.pipeline.ingest.clicks import read_clicks
from clickalign.pipeline.ingest.counts import aggregate_clicks
from clickalign.pipeline.ingest.public import common_words, public_words
from clickalign.run.stages.dropped import good_rows, set_aside
from clickalign.run.work import KEPT, Work


def clicks(work: Work) -> None:
    rows = read_clicks(work.spark, work.config.clicks, good_rows(work.table("triples")))
    log = work.save("log", aggregate_clicks(rows, work.config.min_clicks))
    counts = set_aside(work, "clicks", log)
    if KEPT not in counts:
        reasons = "; ".join(f"{reason}: {rows:,}" for reason, rows in counts.items())
        raise UserError(f"The click log has no usable row ({reasons or 'it is empty'}).")
    known = common_words(work.config.language.code)
    work.save(
        "public_words", public_words(kept_clicks(work), work.table("gazetteer"), known, work.config.privacy)
    )


def kept_clicks(work: Work) -> DataFrame:
    return good_rows(work.table("log"))
