"""The stage that labels every query and cuts the datasets."""

from pyspark.sql import functions as F

from clickalign.pipeline.label import datasets
from clickalign.pipeline.label.labeller import Labeller
from clickalign.pipeline.label.links import with_link_counts
from clickalign.pipeline.spark.batches import collect_table, thinned
from clickalign.pipeline.train.samples import collect_examples
from clickalign.run.stages.clicks import kept_clicks
from clickalign.run.work import Work

# About the most queries that reach the driver, to learn roles and link probabilities from.
ROLE_SAMPLE, LINK_SAMPLE = 60_000, 300_000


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
