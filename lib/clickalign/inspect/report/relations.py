"""What a run has for each relation, and what to do where that is too little."""

from collections.abc import Mapping
from typing import Any

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from clickalign.config.domain import Domain, Relation
from clickalign.pipeline.spark.batches import collect_rows

Row = dict[str, Any]
STATED, ASKED = "stated", "asked"
TOP_PATTERNS = 5
# With fewer logged queries, a relation rests on its phrases.
ENOUGH_QUERIES = 30


def top_patterns(queries: DataFrame) -> list[Row]:
    """For each relation, as stated and as asked: its commonest patterns, each with its most clicked query."""
    asked = F.when(F.col("not_in_implicit").isNull(), F.col("asked.relation"))
    places = F.transform(
        "slots", lambda s: F.struct(*[s[name].alias(name) for name in ("start", "end", "slot")])
    )
    relations = F.posexplode(F.concat(F.array(asked), F.array_distinct("slots.slot")))
    labelled = queries.where(F.col("not_in_explicit").isNull()).select(
        "*", relations.alias("place", "relation")
    )
    uses = labelled.where(F.col("relation").isNotNull()).withColumn(
        "use", F.when(F.col("place") == 0, ASKED).otherwise(STATED)
    )
    key = ["use", "relation", "pattern"]
    alike = Window.partitionBy("use", "relation")
    rank = F.row_number().over(alike.orderBy(F.desc("queries"), "pattern"))
    counted = (
        uses.groupBy(*key)
        .agg(F.count("*").alias("queries"))
        .withColumn("total", F.sum("queries").over(alike))
    )
    top = collect_rows(counted.withColumn("rank", rank).where(F.col("rank") <= TOP_PATTERNS))
    # Choosing a query needs a sort, so it waits until few patterns are left.
    chosen = uses.where(F.col("pattern").isin(top["pattern"].unique().to_list()))
    samples = collect_rows(
        chosen.groupBy(*key).agg(F.max(F.struct("clicks", "query", places.alias("slots"))).alias("sample"))
    )
    return top.join(samples, key).sort(key).to_dicts()


def describe_relations(
    patterns: list[Row], facts: Mapping[str, int], domain: Domain, uses_phrases: bool
) -> list[Row]:
    """The best attested first. Groups are left out, since clicks label only their members."""
    described = []
    for name in (domain.center.name, *domain.relations):
        own = sorted((row for row in patterns if row["relation"] == name), key=lambda row: row["rank"])
        by_use = {use: [row for row in own if row["use"] == use] for use in (STATED, ASKED)}
        totals = {use: rows[0]["total"] if rows else 0 for use, rows in by_use.items()}
        relation = domain.relations.get(name)
        advice = (
            _advice(relation, uses_phrases) if relation and sum(totals.values()) < ENOUGH_QUERIES else None
        )
        described.append(
            {"name": name, "facts": facts.get(name, 0), "patterns": by_use, "advice": advice, **totals}
        )
    return sorted(described, key=lambda row: -row[STATED] - row[ASKED])


def _advice(relation: Relation, uses_phrases: bool) -> str:
    """For a relation that few logged queries state or ask for."""
    if not uses_phrases:
        return "This recipe uses no phrases, so the model can hardly learn it. Set examples.phrases."
    if relation.kind == "number":
        return "Numbers have no page, so clicks say little of them. Check that its phrases are your users' words."
    return "Add more of the log, or list its values' other names under aliases. If nobody searches by it, remove it."
