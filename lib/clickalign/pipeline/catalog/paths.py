"""Following the domain's paths through the triples."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.config.domain import Domain


def follow(triples: DataFrame, domain: Domain, paths: Mapping[str, Sequence[str]]) -> DataFrame:
    """(label, start, node, end, literal) for every way along each label's paths.

    `node` is the mediator of a path with several steps. Paths of one shape share their scans and joins.
    """
    shapes: dict[tuple[bool, ...], list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
    for label, alternatives in paths.items():
        for path in alternatives:
            predicates, directions = zip(*domain.steps(path), strict=True)
            shapes[directions].append((label, predicates))
    return reduce(DataFrame.unionByName, [_follow_shape(triples, *shape) for shape in shapes.items()])


def _follow_shape(
    triples: DataFrame, directions: tuple[bool, ...], routes: list[tuple[str, tuple[str, ...]]]
) -> DataFrame:
    def step(position: int, source: str) -> DataFrame:
        predicates = [route[position] for _, route in routes]
        taken = [F.when(F.col("predicate") == p, F.lit(number)) for number, p in enumerate(predicates)]
        backwards = directions[position]
        return triples.where(F.col("predicate").isin(predicates)).select(
            F.explode(F.array_compact(F.array(*taken))).alias("route"),
            F.col("object" if backwards else "subject").alias(source),
            F.col("subject" if backwards else "object").alias("end"),
            (F.col("literal") & F.lit(not backwards)).alias("literal"),
        )

    reached = step(0, "start").withColumn("node", F.lit(None).cast("string"))
    for position in range(1, len(directions)):
        so_far = reached.select(
            "route", "start", F.coalesce("node", "end").alias("node"), F.col("end").alias("via")
        )
        reached = so_far.join(step(position, "via"), ["route", "via"], "inner")
    labels = F.array(*[F.lit(label) for label, _ in routes])
    return reached.select(labels[F.col("route")].alias("label"), "start", "node", "end", "literal")
