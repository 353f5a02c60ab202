"""The relation that a unit means, from the numbers of the entities that its queries click."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.model.memo import Memo
from clickalign.quantities.finder import Quantity, QuantityFinder
from clickalign.quantities.values import number_of

MIN_QUERIES = 5
# Of the clicks that chance does not explain, this share must go to an entity whose value fits the quantity.
MIN_AGREEMENT = 0.5
# A 54.6 inch screen is sold as 55 inch.
TOLERANCE = 0.02
_EVIDENCE = "text string, unit string, relation string, weight double, fits double, chance double"


def with_routes(
    finder: QuantityFinder,
    log: DataFrame,
    mined: DataFrame,
    properties: DataFrame,
    values: Mapping[str, list[str]],
) -> QuantityFinder:
    """`values` has a sample of each number relation's values, which tells how often one fits by chance."""
    spread = {
        relation: sorted(n for text in texts if (n := number_of(text, relation, finder)) is not None)
        for relation, texts in values.items()
    }
    typed = log.where(F.col("leads") & F.col("query").rlike(r"\d")).select("text", "query")
    numbers = properties.where(F.col("relation").isin(list(values))).withColumnRenamed("entity", "linked")
    clicked = typed.join(mined, "text", "inner").join(
        numbers.drop("weight"), F.col("entity") == F.col("center")
    )

    def evidence(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            stated = Memo(partial(_telling_quantities, finder), len(batch))
            rows = (row for row in batch.to_pylist() if stated[row["query"]])
            if found := [
                each for row in rows for each in _evidence(row, stated[row["query"]], finder, spread)
            ]:
                yield pa.RecordBatch.from_pylist(found)

    sums = [F.sum(F.col("weight") * F.col(name)).alias(name) for name in ("fits", "chance")]
    agreement = F.try_divide(F.col("fits") - F.col("chance"), F.col("weight") - F.col("chance"))
    routes = (
        clicked.select("text", "query", "relation", "name", "weight")
        .mapInArrow(evidence, _EVIDENCE)
        .groupBy("unit", "relation")
        .agg(F.count_distinct("text").alias("queries"), F.sum("weight").alias("weight"), *sums)
        .withColumn("agreement", F.round(agreement, 6))
        .where((F.col("queries") >= MIN_QUERIES) & (F.col("agreement") >= MIN_AGREEMENT))
    )
    best = {row["unit"]: row["relation"] for row in routes.orderBy("agreement", "relation").collect()}
    # A relation with no unit is in the one by which people find its values.
    units = {relation: unit for unit, relation in sorted(best.items()) if unit} | finder.facts.units
    facts = replace(finder.facts, routes=dict(sorted(best.items())), units=units)
    return QuantityFinder(finder.domain, finder.speech, facts)


def _telling_quantities(finder: QuantityFinder, query: str) -> list[Quantity]:
    return [
        each
        for each in finder.find(query)
        if each.reading.kind != "sides" and (each.reading.unit or each.bounded)
    ]


def _evidence(
    row: dict[str, str], quantities: list[Quantity], finder: QuantityFinder, spread: Mapping[str, list[float]]
) -> Iterator[dict[str, object]]:
    relation, values = row["relation"], spread[row["relation"]]
    if (value := number_of(row["name"], relation, finder)) is None or not values:
        return
    for quantity in quantities:
        unit = quantity.reading.unit
        if finder.scales.takes(relation, unit) or not finder.scales.units[relation]:
            low, high = _limits(quantity, relation, finder)
            chance = (bisect_right(values, high) - bisect_left(values, low)) / len(values)
            yield {
                "text": row["text"],
                "unit": unit or "",
                "relation": relation,
                "weight": row["weight"],
                "fits": float(low <= value <= high),
                "chance": chance,
            }


def _limits(quantity: Quantity, relation: str, finder: QuantityFinder) -> tuple[float, float]:
    reading = quantity.reading
    numbers = sorted(finder.scales.converted(a.number, reading.unit, relation) for a in reading.amounts)
    low = -float("inf") if quantity.min is None else numbers[0] * (1 - TOLERANCE)
    high = float("inf") if quantity.max is None else numbers[-1] * (1 + TOLERANCE)
    return low, high
