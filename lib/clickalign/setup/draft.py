"""A first config from the files themselves. What the user has set is never changed."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from clickalign.config.domain import Domain
from clickalign.config.sources import ClickSource, GraphSource, Source
from clickalign.formats.log import log_tables
from clickalign.formats.log_columns import usual_column
from clickalign.formats.tables import Table
from clickalign.setup.columns import EMPTY
from clickalign.setup.domain_draft import Hints, draft_domain, name_predicates, with_noun, with_prefixes
from clickalign.setup.joining import clicked_column, clicked_key, joins_variants, searched_by_id, site_of
from clickalign.setup.lists import list_columns
from clickalign.setup.noun import central_noun
from clickalign.setup.sample import sample_clicks, sample_graph
from clickalign.setup.survey import survey_of
from clickalign.setup.table_draft import first_table, linking_edges, table_settings


@dataclass(frozen=True)
class Draft:
    graph: GraphSource
    clicks: ClickSource
    domain: Domain
    left_out: dict[str, str]
    triples: pl.DataFrame
    clicked: pl.Series


def draft_config(graph: GraphSource, log: ClickSource, hints: Hints) -> Draft:
    def read(settings: dict[str, Any]) -> pl.DataFrame:
        return sample_graph([_with(graph, settings).in_language(hints.language)], None).good

    table = first_table(graph)
    settings = table_settings(table) if table else {}
    triples = read(settings)
    names = name_predicates(triples, graph, hints)
    name = names[0]
    if table and (more := _lists_or_links(triples, names, settings)):
        settings |= more
        triples = read(settings)
    log = _with_clicked_column(log, triples)
    clicks = sample_clicks([log], triples).good
    if site := site_of(clicks["url"], triples["object"]):
        log = _with(log, {"base_url": site})
        clicks = sample_clicks([log], triples).good
    clicked = clicks["url"]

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
    domain = draft_domain(triples, names, pages, graph, hints)
    noun = hints.name or central_noun(domain, triples, graph, _clicked_header(log), clicks, hints.language)
    if graph.id and graph.id not in domain.codes and searched_by_id(triples, graph.id, clicks, noun):
        domain = domain.model_copy(update={"codes": [graph.id, *domain.codes]})
    survey = survey_of(triples, with_noun(domain, noun), hints.language)
    left_out = survey.left_out | _empty_columns(table, triples, graph)
    left_out.pop(graph.id or "", None)
    if "split" in settings and graph.split == settings["split"]:
        graph = graph.model_copy(
            update={"split": {c: m for c, m in graph.split.items() if c not in left_out}}
        )
    return Draft(graph, log, with_prefixes(survey.domain), left_out, triples, clicked)


def _lists_or_links(triples: pl.DataFrame, names: list[str], settings: dict[str, Any]) -> dict[str, Any]:
    if "edges" in settings:
        return {"links": links} if (links := linking_edges(triples)) else {}
    return {"split": settings.get("split", {}) | split} if (split := list_columns(triples, names)) else {}


def _empty_columns(table: Table | None, triples: pl.DataFrame, graph: GraphSource) -> dict[str, str]:
    unpacked = [*graph.options, *graph.options.values(), *graph.attributes, graph.variants]
    filled = {*triples["predicate"].unique(), *unpacked}
    columns = table.columns if table and not graph.edges else []
    return {column: EMPTY for column in columns if column.replace(" / ", "/") not in filled}


def _clicked_header(log: ClickSource) -> str:
    table = next(log_tables(log), None)
    return log.columns.url or (table and usual_column(table, "url")) or ""


def _with[AnySource: Source](source: AnySource, settings: dict[str, Any]) -> AnySource:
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
