"""The stage that reads the user's catalog."""

from pyspark.sql import functions as F

from clickalign.errors import UserError
from clickalign.pipeline.catalog.entities import build_entities, build_gazetteer, build_properties, build_urls
from clickalign.pipeline.catalog.schema import discover_relations
from clickalign.pipeline.catalog.triples import read_triples
from clickalign.run.stages.dropped import good_rows, set_aside
from clickalign.run.work import KEPT, Work


def build(work: Work) -> None:
    domain = work.config.domain
    read = work.save("triples", read_triples(work.spark, work.config.graph, domain))
    triples = good_rows(read)
    # The malformed share goes by the input's rows, of which one may give many triples.
    set_aside(work, "triples", read)[KEPT] = triples.count()
    if not domain.relations:
        domain = discover_relations(triples, domain, work.config.language.code)
        work.write({"domain.json": domain.model_dump_json().encode()})
    entities = work.save("entities", build_entities(triples, domain))
    properties = work.save("properties", build_properties(triples, entities, domain))
    found = work.count("properties", properties, "relation")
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
    work.save("urls", build_urls(entities))
    work.save("gazetteer", build_gazetteer(properties, entities, domain))
    work.counts["tables"] = {
        name: work.size(name) for name in ("entities", "properties", "urls", "gazetteer")
    }
