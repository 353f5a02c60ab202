"""The stage that labels every query and cuts the datasets."""

import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.pipeline.label import datasets
from clickalign.pipeline.label.labeller import Labeller, label_queries
from clickalign.pipeline.label.links import link_counts, ordinary_words
from clickalign.pipeline.label.roles import learn_roles
from clickalign.pipeline.label.split import held_out
from clickalign.pipeline.label.wording import with_wording
from clickalign.pipeline.spark.batches import collect_rows
from clickalign.run.work import KEPT, Work

_SETS = ("explicit", "implicit", "slots")


def label(work: Work) -> None:
    settings, lexicon = work.config.label, work.lexicon
    worded = with_wording(work.table("aligned").where("leads"), work.speech)
    is_held_out, rule = held_out(worded, settings, work.config.seed)
    (work.folder / "split.json").write_json({"by": rule})
    queries = worded.withColumn("held_out", is_held_out)

    seen = queries.where(~F.col("held_out"))
    roles, links, ordinary = work.together(
        lambda: learn_roles(seen),
        lambda: link_counts(seen, len(lexicon.keys)),
        lambda: ordinary_words(seen, work.size("aligned")),
    )
    public = {word: count for word, count in ordinary.items() if work.privacy.is_public(word)}
    work.write(lexicon.with_counts(links, public).to_files())
    labelled = label_queries(queries, Labeller(roles[0], roles[1], lexicon), settings.keyword_weight > 0)
    _cut_datasets(work, work.save("queries", labelled))


def _cut_datasets(work: Work, queries: DataFrame) -> None:
    settings, center = work.config.label, work.domain.center.name
    implicit = datasets.implicit_set(queries, settings)

    def count_and_draw() -> None:
        halves = _count_reasons(work, queries)
        work.save("explicit", datasets.explicit_set(queries, center, halves, settings, work.config.seed))

    others = {
        "implicit": implicit,
        "slots": datasets.slot_set(queries),
        "patterns": datasets.rank_patterns(implicit),
    }
    work.together(count_and_draw, lambda: work.save_all(**others))
    if beyond := work.counts["explicit"].get(KEPT, 0) - work.size("explicit"):
        work.counts["explicit"] |= {KEPT: work.size("explicit"), "past label.explicit_sample": beyond}


def _count_reasons(work: Work, queries: DataFrame) -> dict[bool, int]:
    """Records each set's reasons and the relations asked for, and gives the sizes of the explicit set's halves."""
    reasons = [F.coalesce(f"not_in_{name}", F.lit(KEPT)).alias(name) for name in _SETS]
    named, asked = datasets.names_center(work.domain.center.name), F.col("asked.relation").alias("asked")
    counts = collect_rows(queries.groupBy(*reasons, named, asked).count())

    def totals(rows: pl.DataFrame, by: str) -> pl.DataFrame:
        return rows.group_by(by).agg(pl.sum("count")).sort(by)

    work.counts |= {name: dict(totals(counts, name).rows()) for name in _SETS}
    work.counts["asked"] = dict(totals(counts.filter(implicit=KEPT), "asked").rows())
    return dict(totals(counts.filter(explicit=KEPT), "names_center").rows())
