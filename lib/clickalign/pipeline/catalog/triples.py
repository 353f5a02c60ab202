"""Every graph source as one DataFrame of triples."""

from functools import reduce

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from clickalign.config.domain import Domain
from clickalign.config.sources import GraphSource
from clickalign.formats.graph_files import GraphInput
from clickalign.formats.triples import TRIPLE_COLUMNS
from clickalign.pipeline.ingest.readers import read_files, read_spark_table


def read_triples(spark: SparkSession, sources: list[GraphSource], domain: Domain) -> DataFrame:
    """The triples that the domain uses, repeats included. A row with a reason in `dropped` has no triple."""
    inputs = [GraphInput(source, domain) for source in sources]
    parts = [read_files(spark, [reader for each in inputs for reader in each.readers()], TRIPLE_COLUMNS)]
    for each in inputs:
        if each.source.table:
            parts.append(read_spark_table(spark, each.source.table, each.converter, TRIPLE_COLUMNS))
    triples = reduce(lambda left, right: left.unionByName(right), parts)
    if any(source.edges and not source.links for source in sources):
        triples = _with_literals_settled(triples)
    return triples.select("subject", "predicate", "object", "literal", "file", "place", "dropped", "rows")


def _with_literals_settled(triples: DataFrame) -> DataFrame:
    """An edge list with no `links` does not mark its literals: they are the objects that are no subject."""
    subjects = triples.select(F.col("subject").alias("known")).distinct()
    joined = triples.join(subjects, F.col("object") == F.col("known"), "left")
    unknown = F.when(F.col("dropped").isNull(), F.col("known").isNull())
    return joined.withColumn("literal", F.coalesce("literal", unknown))
