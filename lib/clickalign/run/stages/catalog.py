"""The stage that reads the user's catalog."""

from collections.abc import Callable

from pyspark.sql import Column, DataFrame, Observation
from pyspark.sql import functions as F

from clickalign.config.domain import Domain
from clickalign.errors import UserError
from clickalign.pipeline.catalog.entities import build_entities, build_properties, build_urls
from clickalign.pipeline.catalog.gazetteer import build_gazetteer, unusable
from clickalign.pipeline.catalog.schema import discover_relations
from clickalign.pipeline.catalog.triples import read_triples
from clickalign.run.stages.dropped import good_rows, set_aside
from clickalign.run.work import KEPT, Work


def build(work: Work) -> None:
    """Each table is counted as it is written, since a count of its own would be another job."""
    domain, language = work.config.domain, work.config.language
    read = read_triples(work.spark, work.config.graph, domain)
    stated = _save_counted(work, "triples", read, {KEPT: F.col("dropped").isNull()})
    # The malformed share goes by the input's rows, of which one may give many triples.
    set_aside(work, "triples", work.table("triples")).update(stated)
    triples = good_rows(work.table("triples"))
    if not domain.relations:
        domain = discover_relations(triples, domain, language.code)
        work.write({"domain.json": domain.model_dump_json().encode()})
    entities = work.save("entities", build_entities(triples, domain, language.quantities.thousands))

    _, counts = work.together(
        lambda: work.save("urls", build_urls(entities)), lambda: _save_values(work, triples, entities, domain)
    )
    sizes = {name: work.size(name) for name in ("entities", "properties", "urls", "gazetteer")}
    work.counts |= counts | {"tables": sizes}


def _save_values(
    work: Work, triples: DataFrame, entities: DataFrame, domain: Domain
) -> dict[str, dict[str, int]]:
    relations = {name: F.col("relation") == name for name in sorted([domain.center.name, *domain.relations])}
    found = _save_counted(work, "properties", build_properties(triples, entities, domain), relations)
    _require_values(found, entities, domain)
    names = build_gazetteer(work.table("properties"), entities, domain)
    reasons = {KEPT: F.col("dropped").isNull()} | {
        each: F.col("dropped") == each for each in unusable(domain)
    }
    return {"properties": found, "names": _save_counted(work, "gazetteer", names, reasons, good_rows)}


def _save_counted(
    work: Work,
    name: str,
    rows: DataFrame,
    tests: dict[str, Column],
    kept: Callable[[DataFrame], DataFrame] = lambda rows: rows,
) -> dict[str, int]:
    """Saves the rows that are `kept`, and gives how many of all pass each test, where any do."""
    seen = Observation()
    work.save(name, kept(rows.observe(seen, *[F.count_if(test).alias(key) for key, test in tests.items()])))
    return {key: count for key, count in seen.get.items() if count}


def _require_values(found: dict[str, int], entities: DataFrame, domain: Domain) -> None:
    if domain.center.name not in found:
        types = entities.select(F.explode("types").alias("type")).groupBy("type").count()
        commonest = [row["type"] for row in types.orderBy(F.desc("count"), "type").take(5)]
        raise UserError(
            f"The graph has no entity of type {' or '.join(domain.center.type)} with a name under "
            f"{' or '.join(domain.names)}. Its named entities have the types: {', '.join(commonest) or 'none'}. "
            "Set domain.center.type, domain.types or domain.names."
        )
    if empty := [
        f'"{name}" ({" or ".join(r.path)})' for name, r in domain.relations.items() if name not in found
    ]:
        raise UserError(
            f"The path of relation {', '.join(empty)} leads from no {domain.center.name} to a literal or a named "
            "entity. Correct the path under domain.relations, or remove the relation."
        )
