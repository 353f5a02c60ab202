"""A first config from the files themselves. What the user has set is never changed."""

from dataclasses import dataclass
from typing import Any, TypeVar

import polars as pl

from clickalign.config.domain import Domain
from clickalign.config.sources import ClickSource, GraphSource, Source
from clickalign.formats.log import log_tables
from clickalign.formats.log_columns import usual_column
from clickalign.setup.domain_draft import Hints, draft_domain, name_predicate
from clickalign.setup.joining import clicked_column, clicked_key, joins_variants, site_of
from clickalign.setup.sample import sample_clicks, sample_graph
from clickalign.setup.table_draft import first_table, table_settings

AnySource = TypeVar("AnySource", bound=Source)


@dataclass(frozen=True)
class Draft:
    graph: GraphSource
    clicks: ClickSource
    domain: Domain
    triples: pl.DataFrame
    clicked: pl.Series


def draft_config(graph: GraphSource, log: ClickSource, hints: Hints) -> Draft:
    def read(settings: dict[str, Any]) -> pl.DataFrame:
        return sample_graph([_with(graph, settings).in_language(hints.language)], None).good

    table = first_table(graph)
    settings = table_settings(table) if table else {}
    triples = read(settings)
    name = name_predicate(triples, graph, hints)
    if settings.get("split", {}).pop(name, None):
        triples = read(settings)
    log = _with_clicked_column(log, triples)
    clicked = sample_clicks([log], triples).good["url"]
    if site := site_of(clicked, triples["object"]):
        log = _with(log, {"base_url": site})
        clicked = sample_clicks([log], triples).good["url"]

    joined: dict[str, Any] = {}
    key = clicked_key(triples, name, clicked)
    if site := site_of(triples["object"], clicked):
        joined["base_url"] = site
    if key and table and "edges" not in settings:
        if key.template != "{}":
            joined["urls"] = {key.predicate: [key.template]}
        if joins_variants(triples, name, key.predicate):
            joined["id"] = key.predicate
    if joined:
        triples = read(settings | joined)
    graph = _with(graph, settings | joined)
    pages = [key.predicate] if key and key.template == "{}" and key.predicate not in (name, graph.id) else []
    return Draft(graph, log, draft_domain(triples, name, pages, graph, hints), triples, clicked)


def _with(source: AnySource, settings: dict[str, Any]) -> AnySource:
    unset = {key: value for key, value in settings.items() if key not in source.model_fields_set}
    return source.model_copy(update=unset)


def _with_clicked_column(log: ClickSource, triples: pl.DataFrame) -> ClickSource:
    """For a log whose clicks are under a name of its own, such as book_id."""
    table = next(log_tables(log), None)
    if table is None or not table.has_header or log.columns.url or usual_column(table, "url"):
        return log
    query = log.columns.query or usual_column(table, "query") or ""
    columns = log.columns.model_copy(update={"url": clicked_column(table, query, triples)})
    return log.model_copy(update={"columns": columns})
