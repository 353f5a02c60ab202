"""The stages that put the model folder together."""

from dataclasses import replace
from importlib.metadata import version

from pyspark.sql import functions as F

from clickalign.ask.store import GRAPH_FILE, MAX_TRIPLES
from clickalign.model.likely import Forecaster
from clickalign.model.link_index import LinkIndex
from clickalign.model.manifest import with_manifest
from clickalign.model.parser import Parser
from clickalign.model.relations import RelationDetector
from clickalign.model.search_facts import SearchFacts
from clickalign.model.spelling import Speller
from clickalign.model.tagger import Tagger
from clickalign.pipeline.catalog.entities import most_popular
from clickalign.pipeline.catalog.indexing import (
    PROPERTY_COLUMNS,
    TRIPLE_COLUMNS,
    compile_graph,
    compile_link_index,
)
from clickalign.pipeline.mine.candidates import entity_clicks
from clickalign.pipeline.spark.batches import collect_rows
from clickalign.quantities.facts import QuantityFacts
from clickalign.run.work import KEPT, Work

# Past about this many, linking knows the properties of the most popular central entities only.
MAX_PROPERTIES = 10_000_000
MAX_CLICKED = 2_000_000


def links(work: Work) -> None:
    """Writes the link index, and the part of the graph that `ask` can reach."""
    total = work.size("properties")
    linked = "popular" if total > MAX_PROPERTIES else "properties"
    if total > MAX_PROPERTIES:
        work.save(linked, most_popular(work.table("properties"), MAX_PROPERTIES).select(*PROPERTY_COLUMNS))
    clicks = entity_clicks(work.table("mined"))
    clicked = collect_rows(clicks.orderBy(F.desc("clicks"), "entity").limit(MAX_CLICKED))
    properties = work.find(linked).read_batches(PROPERTY_COLUMNS)
    work.write(compile_link_index(properties, clicked, work.lexicon, work.domain).to_files())
    work.counts["properties"] = {
        KEPT: work.size(linked),
        "past the link index's limit": total - work.size(linked),
    }
    if work.size("triples") <= MAX_TRIPLES:
        work.write(
            {GRAPH_FILE: compile_graph(work.find("triples").read_batches(TRIPLE_COLUMNS), work.domain)}
        )


def trained_parser(work: Work) -> Parser:
    """From the stages up to `search`, which needs it."""
    lexicon, speech = work.lexicon, work.speech
    tagger = Tagger.from_files(work.read, lexicon, speech) if work.config.tagger.enabled else None
    detector = RelationDetector.from_files(work.read, lexicon, speech)
    learned = work.config.learn.enabled
    return Parser(
        work.domain.model_dump(),
        speech,
        lexicon,
        tagger,
        detector,
        LinkIndex.from_files(work.read),
        QuantityFacts.from_files(work.read),
        speller=Speller.from_files(work.read) if learned else None,
        forecaster=Forecaster.from_files(work.read) if learned else None,
    )


def model(work: Work) -> None:
    parser = replace(trained_parser(work), search=SearchFacts.from_files(work.read))
    graph = {GRAPH_FILE: work.read(GRAPH_FILE)} if work.size("triples") <= MAX_TRIPLES else {}
    settings = {
        "version": version("clickalign"),
        **parser.settings(),
        "questions": work.config.language.questions.model_dump(),
    }
    files = with_manifest(parser.to_files() | graph, settings)
    work.write({f"model/{name}": content for name, content in files.items()})
