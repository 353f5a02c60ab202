"""A config tried on a sample of its inputs."""

from clickalign.config.settings import Config
from clickalign.errors import UserError
from clickalign.formats.labelled import read_labelled, read_sentences
from clickalign.pipeline.spark.java import require_java
from clickalign.setup.catalog_check import CatalogCheck
from clickalign.setup.findings import Findings
from clickalign.setup.log_check import LogCheck


def check_up(config: Config) -> Findings:
    found = Findings()
    catalog = CatalogCheck(config, found)
    catalog.run()
    found.show("")
    LogCheck(config, catalog, found).run()
    for source in (*config.graph, *config.clicks):
        if source.table:
            found.show(f"The Spark table {source.table} is not checked, since that needs Spark.")
    _check_labels(config, set(catalog.domain.parts()), found)
    try:
        require_java()
    except UserError as error:
        found.fail(str(error))
    return found


def _check_labels(config: Config, known: set[str], found: Findings) -> None:
    for name, path in config.evaluate.sets.items():
        queries = read_labelled([path])
        found.show(f"Labelled set {name}: {len(queries):,} queries")
        labels = {label for q in queries for label in (*q.explicit, *q.implicit, *(s.slot for s in q.slots))}
        if unknown := sorted(labels - known):
            found.show(f"  Not in the domain, and so always missed: {', '.join(unknown)}")
    if labelled := config.examples.labelled:
        found.show(f"Labelled examples: {len(read_labelled(labelled.path)):,} queries")
    if adaptation := config.tagger.adaptation:
        read_sentences(adaptation.leave_out)
        found.show(f"Sentences to adapt to: {len(read_sentences(adaptation.sentences)):,}")
