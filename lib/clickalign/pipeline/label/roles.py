"""Choosing among several roles: share the click between them, then let the words around them decide."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import exp, log1p

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.pipeline.label.wording import asked_contexts, slot_contexts
from clickalign.pipeline.spark.batches import collect_rows

ROUNDS = 3
LEAST_PRIOR = 0.05
# The commonest counts, of all that the log gives, which bounds the model's size.
MAX_COUNTS = 200_000


class RoleModel:
    """How often each context goes with each role, across all entities.

    >>> roles = RoleModel([("wrote", "author", 5), ("wrote", "author|editor", 9), ("who", "editor", 30)])
    >>> roles.choose(["author", "editor"], ["wrote"], {})
    'author'
    """

    def __init__(self, counts: Iterable[tuple[str, str, int]]) -> None:
        """From (context, the roles that a click allowed joined by "|", how often)."""
        sightings = defaultdict(list)
        for context, options, count in sorted(counts):
            sightings[context].append((options.split("|"), count))
        self.counts = {context: _shared_out(seen) for context, seen in sightings.items()}
        self.commonest = max((sum(roles.values()) for roles in self.counts.values()), default=1.0)

    def choose(self, options: Sequence[str], contexts: Sequence[str], prior: Mapping[str, float]) -> str:
        """By a weighted geometric mean of the counts. A rare word such as "directed" says more than "who"."""
        known = [self.counts.get(context, {}) for context in contexts]
        rarities = [log1p(self.commonest / max(1, sum(roles.values()))) for roles in known]

        def odds(role: str) -> float:
            evidence = sum(r * log1p(roles.get(role, 0)) for r, roles in zip(rarities, known, strict=True))
            return exp(evidence / sum(rarities)) * (prior.get(role, 0) + LEAST_PRIOR)

        return max(options, key=odds)


def _shared_out(sightings: list[tuple[list[str], int]]) -> dict[str, float]:
    """Each round shares a sighting among its roles by the counts of the round before."""
    counts: dict[str, float] = {}
    for _ in range(ROUNDS):
        earlier, counts = Counter(counts), defaultdict(float)
        for options, count in sightings:
            total = sum(earlier[role] + 1 for role in options)
            for role in options:
                counts[role] += count * (earlier[role] + 1) / total
    return dict(counts)


def learn_roles(queries: DataFrame) -> tuple[RoleModel, RoleModel]:
    """The models for slots and for what is asked, from one count over all the queries."""
    slots = queries.select("words", F.explode("matches").alias("match")).select(
        F.lit(True).alias("of_slot"),
        F.explode(slot_contexts(F.col("match"))).alias("context"),
        F.col("match.relation").alias("options"),
    )
    asking = queries.where(F.col("asked").isNotNull())
    asked = asking.select(F.lit(False), F.explode(asked_contexts()), "asked.roles")
    counts = slots.union(asked).groupBy(*slots.columns).count().where(F.col("count") > 1)
    rows = collect_rows(counts.orderBy(F.desc("count"), *slots.columns).limit(MAX_COUNTS)).rows()
    return RoleModel(row[1:] for row in rows if row[0]), RoleModel(row[1:] for row in rows if not row[0])
