"""A table's rows as triples: a column is a relation, or with `edges` a row is one triple."""

import hashlib
from functools import partial

import polars as pl

from clickalign.config.base import listed
from clickalign.config.sources import EdgeColumns, GraphSource
from clickalign.formats.privacy import MANY_DIGITS
from clickalign.formats.records import parse_object
from clickalign.formats.tables import (
    Converter,
    Table,
    data_columns,
    first_value,
    from_base,
    per_distinct,
    plain_name,
)
from clickalign.formats.triples import CODE, Wanted, outside, stacked, standing_for

NO_ID = "malformed: no id"
HALF_AN_EDGE = "malformed: edge with an empty cell"
ROW_TYPE = "row"
LONGEST_CODE = 40


def catalog_converter(table: Table, source: GraphSource, wanted: Wanted) -> Converter:
    """Checks the source's columns against the table's, and gives the function from rows to triples."""
    screen = table.screen(source)
    if source.edges:
        ends = {part: table.require(name, f"graph.edges.{part}") for part, name in source.edges}
        convert = partial(_edge_triples, EdgeColumns(**ends), source, wanted)
    else:
        column = table.require if table.fixed_columns else lambda name, _: table.find(name) or name
        spelled = {
            "id": source.id and table.require(source.id, "graph.id"),
            "split": {column(name, "graph.split"): mark for name, mark in source.split.items()},
            "links": [column(name, "graph.links") for name in source.links],
            "urls": {column(name, "graph.urls"): forms for name, forms in source.urls.items()},
        }
        for name in source.rename:
            column(name, "graph.rename")
        convert = partial(_row_triples, source.model_copy(update=spelled), wanted)
    return lambda rows: convert(screen(rows))


def _predicate(name: str, wanted: Wanted) -> str:
    """The column's name as the domain spells it. In a path, " / " would separate two steps."""
    name = name.replace(" / ", "/")
    alike = (known for known in sorted(wanted.predicates or ()) if plain_name(known) == plain_name(name))
    return name if wanted.wants(name) else next(alike, name)


def _tidy(cell: pl.Expr, source: GraphSource) -> pl.Expr:
    text = cell.str.replace_all(r"\s+", " ").str.strip_chars(" \u200b\ufeff")
    text = from_base(text, source.base_url)
    return pl.when(~text.is_in(["", *source.missing])).then(text)


def _faults(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select(place="_place", dropped="_dropped").drop_nulls("dropped")


def _edge_triples(ends: EdgeColumns, source: GraphSource, wanted: Wanted, rows: pl.DataFrame) -> pl.DataFrame:
    edges = rows.select(
        "_place", "_dropped", **{part: _tidy(first_value(rows, c), source) for part, c in ends}
    )
    half = pl.when(pl.any_horizontal(pl.col("subject", "predicate", "object").is_null())).then(
        pl.lit(HALF_AN_EDGE)
    )
    edges = edges.with_columns(_dropped=pl.coalesce("_dropped", half))
    good = edges.filter(pl.col("_dropped").is_null()).select("subject", "predicate", "object")
    kept = good.filter(wanted.test(pl.col("predicate")))
    return stacked([kept, _faults(edges), outside(len(good) - len(kept))])


def _row_triples(source: GraphSource, wanted: Wanted, rows: pl.DataFrame) -> pl.DataFrame:
    columns = data_columns(rows)
    rows = rows.with_columns(
        _subject=_tidy(first_value(rows, source.id), source) if source.id else _digests(rows)
    )
    rows = rows.with_columns(
        _dropped=pl.coalesce("_dropped", pl.when(pl.col("_subject").is_null()).then(pl.lit(NO_ID)))
    )
    good = rows.filter(pl.col("_dropped").is_null())
    types = (wanted.center_types[:1] or [ROW_TYPE]) if source.type is None else source.type
    parts = [_stated(good, wanted.type_predicate, pl.lit(name), literal=False) for name in types]
    for column in columns:
        predicate = _predicate(column, wanted)
        cells = good.select("_subject", value=column)
        if cells.schema["value"] == pl.List:
            cells = cells.explode("value")
        for before, _, after in (form.partition("{}") for form in source.urls.get(column, ())):
            url = before + _tidy(pl.col("value"), source) + after
            parts.append(_stated(cells, wanted.url_predicate, url, literal=False))
        if wanted.wants(predicate):
            values = _items(cells, listed(source.split.get(column, [])))
            parts.append(
                _stated(values, predicate, _tidy(pl.col("value"), source), column not in source.links)
            )
        elif column != source.id and column not in source.links:
            short = cells.filter(pl.col("value").str.len_bytes() <= LONGEST_CODE)
            codes = short.filter(
                pl.col("value").str.count_matches(r"\d") >= 9, pl.col("value").str.contains(MANY_DIGITS)
            )
            parts.append(_stated(codes, CODE, pl.col("value"), literal=True))
    return standing_for(stacked([*parts, _faults(rows)]), len(good))


def _stated(rows: pl.DataFrame, predicate: str, value: pl.Expr, literal: bool) -> pl.DataFrame:
    triples = rows.with_columns(
        subject="_subject", predicate=pl.lit(predicate), object=value, literal=literal
    )
    return triples.select("subject", "predicate", "object", "literal").drop_nulls("object")


def _digests(rows: pl.DataFrame) -> pl.Series:
    """An id from a row's content, which is the same however the table is divided, and for equal rows."""
    cells = [
        name + "=" + (pl.col(name).list.join("\1") if rows.schema[name] == pl.List else pl.col(name))
        for name in sorted(data_columns(rows))
    ]
    content = rows.select(pl.concat_str(cells, separator="\0", ignore_nulls=True)).to_series()
    return per_distinct(content, lambda text: f"row:{hashlib.sha1(text.encode()).hexdigest()[:20]}")


def _items(cells: pl.DataFrame, separators: list[str]) -> pl.DataFrame:
    """A row for each item of a cell that is a JSON list of strings, or a list with `separators`."""
    is_json = pl.col("value").str.contains(r'^\s*\[\s*(?:".*")?\s*\]\s*$').fill_null(False)
    lists, plain = cells.filter(is_json), cells.filter(~is_json)
    lists = lists.with_columns(value=per_distinct(lists["value"], _json_items).str.split("\0")).explode(
        "value"
    )
    for separator in filter(None, separators):
        plain = plain.with_columns(pl.col("value").str.split(separator)).explode("value")
    return pl.concat([plain, lists])


def _json_items(cell: str) -> str:
    record = parse_object(f'{{"items": {cell}}}')
    return cell if isinstance(record, str) else "\0".join(map(str, record["items"]))
