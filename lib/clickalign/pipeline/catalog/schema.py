"""The slot schema that a graph itself supplies, for a domain that lists no relations."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.config.domain import Domain
from clickalign.pipeline.spark.batches import collect_rows
from clickalign.setup.survey import survey_of

SURVEYED_ENTITIES = 2_000
MAX_TRIPLES = 1_000_000


def discover_relations(triples: DataFrame, domain: Domain, language: str) -> Domain:
    """Surveys a fixed sample of central entities, with all that lies within two steps of them."""
    facts = triples.select("subject", "predicate", "object", "literal")
    typed = F.col("predicate").isin([domain.expand(path) for path in domain.types])
    centers = facts.where(typed & F.col("object").isin([domain.expand(name) for name in domain.center.type]))
    subjects = centers.select("subject").distinct().orderBy(F.xxhash64("subject")).limit(SURVEYED_ENTITIES)
    known = collect_rows(subjects)["subject"].to_list()
    for _ in range(3):
        wanted = triples.sparkSession.createDataFrame([(subject,) for subject in known], "subject string")
        nearby = facts.join(F.broadcast(wanted), "subject", "left_semi")
        sample = collect_rows(nearby.orderBy(F.xxhash64("subject"), *facts.columns).limit(MAX_TRIPLES))
        known = sorted({*known, *sample.filter(~sample["literal"])["object"]})
    return survey_of(sample, domain, language).domain
