"""A table's rows as triples: a column is a relation, or with `edges` a row is one triple."""

import hashlib
from collections.abc import Iterable
from functools import partial

import polars as pl

from clickalign.config.sources import EdgeColumns, GraphSource
from clickalign.formats.cells import cells_of, tidy, unescaped, values_of
from clickalign.formats.files import BAD_ENCODING, wrong_encoding
from clickalign.formats.options import Families, families_in, has_families
from clickalign.formats.privacy import MANY_DIGITS
from clickalign.formats.tables import (
    Converter,
    Table,
    data_columns,
    first_value,
    per_distinct,
    plain_name,
)
from clickalign.formats.triples import CODE, Wanted, outside, stacked, standing_for

NO_ID = "malformed: no id"
HALF_AN_EDGE = "malformed: edge with an empty cell"
ROW_TYPE = "row"
LONGEST_CODE = 40
_OWN_NAME = r"(?i)^(?:product[ _]?)?(?:name|title)$"


def catalog_converter(
    table: Table, source: GraphSource, wanted: Wanted, whole: Iterable[pl.DataFrame] | None = None
) -> Converter:
    """Checks the source's columns against the table's, and gives the function from rows to triples.

    Options and variants need the `whole` table, which is then read once beforehand.
    """
    screen = table.screen(source)
    if source.edges:
        ends = {part: table.require(name, f"graph.edges.{part}") for part, name in source.edges}
        convert = partial(_edge_triples, EdgeColumns(**ends), source, wanted)
    else:
        source, families = _as_spelled(table, source), None
        if has_families(source) and whole is not None:
            batches = (
                _identified(screen(rows), source).filter(pl.col("_dropped").is_null()) for rows in whole
            )
            families = families_in(batches, source, table.find("sku"))
        convert = partial(_row_triples, source, wanted, families)
    return lambda rows: convert(screen(_in_encoding(rows, table.name, source.encoding)))


def _as_spelled(table: Table, source: GraphSource) -> GraphSource:
    """The source, with its columns' names as the table spells them."""
    column = table.require if table.fixed_columns else lambda name, _: table.find(name) or name
    for name in source.rename:
        column(name, "graph.rename")
    single = {key: getattr(source, key) for key in ("id", "parent", "variants")}
    spelled: dict[str, object] = {
        key: name and table.require(name, f"graph.{key}") for key, name in single.items()
    }
    spelled |= {
        "split": {column(name, "graph.split"): mark for name, mark in source.split.items()},
        "links": [column(name, "graph.links") for name in source.links],
        "urls": {column(name, "graph.urls"): forms for name, forms in source.urls.items()},
        "attributes": [column(name, "graph.attributes") for name in source.attributes],
        "options": {
            table.require(name, "graph.options"): table.require(values, "graph.options")
            for name, values in source.options.items()
        },
    }
    return source.model_copy(update=spelled)


def _in_encoding(rows: pl.DataFrame, name: str, encoding: str) -> pl.DataFrame:
    """A damaged row is set aside. Where most rows beyond ASCII fail, the encoding is another."""
    bad = rows.filter(pl.col("_dropped") == BAD_ENCODING)
    if len(bad):
        beyond_ascii = rows.select(pl.any_horizontal(pl.col(pl.String).str.contains(r"[^\x00-\x7f]")).sum())
        if len(bad) >= beyond_ascii.item() / 2:
            raise wrong_encoding(f"{name}, {bad['_place'][0]}", encoding)
    return rows


def _predicates(columns: Iterable[str], wanted: Wanted) -> dict[str, str]:
    """The wanted columns' names as the domain spells them. In a path, " / " would separate two steps."""
    known = {plain_name(each): each for each in sorted(wanted.predicates or (), reverse=True)}
    names = {column: column.replace(" / ", "/") for column in columns}
    names = {
        c: name if wanted.wants(name) else known.get(plain_name(name), name) for c, name in names.items()
    }
    return {column: name for column, name in names.items() if wanted.wants(name)}


def _faults(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select(place="_place", dropped="_dropped").drop_nulls("dropped")


def _edge_triples(ends: EdgeColumns, source: GraphSource, wanted: Wanted, rows: pl.DataFrame) -> pl.DataFrame:
    edges = rows.select(
        "_place", "_dropped", **{part: tidy(first_value(rows, c), source) for part, c in ends}
    )
    half = pl.when(pl.any_horizontal(pl.col("subject", "predicate", "object").is_null())).then(
        pl.lit(HALF_AN_EDGE)
    )
    edges = edges.with_columns(_dropped=pl.coalesce("_dropped", half))
    good = edges.filter(pl.col("_dropped").is_null()).select("subject", "predicate", "object")
    kept = good.filter(wanted.test(pl.col("predicate")))
    # With no `links`, an object is a literal if it is no subject, which only all the edges together show.
    linking = pl.col("predicate").is_in([*source.links, wanted.type_predicate])
    literal = ~linking if source.links else pl.when(pl.col("predicate").is_in(wanted.literals)).then(True)
    kept = kept.with_columns(literal=literal)
    text = pl.when("literal").then(unescaped(kept["object"])).otherwise("object")
    return stacked([kept.with_columns(object=text), _faults(edges), outside(len(good) - len(kept))])


def _identified(rows: pl.DataFrame, source: GraphSource) -> pl.DataFrame:
    rows = rows.with_columns(
        _subject=tidy(first_value(rows, source.id), source) if source.id else _digests(rows)
    )
    no_id = pl.when(pl.col("_subject").is_null()).then(pl.lit(NO_ID))
    return rows.with_columns(_dropped=pl.coalesce("_dropped", no_id))


def _row_triples(
    source: GraphSource, wanted: Wanted, families: Families | None, rows: pl.DataFrame
) -> pl.DataFrame:
    columns, rows = data_columns(rows), _identified(rows, source)
    good = rows.filter(pl.col("_dropped").is_null())
    types = (wanted.center_types[:1] or [ROW_TYPE]) if source.type is None else source.type
    cells, column, value = cells_of(good, columns), pl.col("column"), pl.col("value")
    parts = [_stated(good, pl.lit(wanted.type_predicate), pl.lit(name), literal=False) for name in types]
    for name, forms in source.urls.items():
        for before, _, after in (form.partition("{}") for form in forms):
            url = before + tidy(value, source) + after
            parts.append(_stated(cells.filter(column=name), pl.lit(wanted.url_predicate), url, literal=False))
    used = [*_predicates(columns, wanted), *source.options.values(), *source.attributes, source.variants]
    is_used = column.is_in(list(filter(None, used)))
    values = values_of(cells.filter(is_used), source, families)
    predicates = _predicates(values["column"].unique(), wanted)
    values = values.filter(column.is_in(list(predicates)))
    parts.append(
        _stated(values, column.replace(predicates), tidy(value, source), ~column.is_in(source.links))
    )
    others = cells.filter(
        ~is_used, ~column.is_in([source.id, *source.links]), value.str.len_bytes() <= LONGEST_CODE
    )
    codes = others.filter(value.str.count_matches(r"\d") >= 9, value.str.contains(MANY_DIGITS))
    triples = pl.concat([*parts, _stated(codes, pl.lit(CODE), value, literal=True)])
    if families:
        triples = _folded(triples, families.parents, wanted)
    return standing_for(stacked([triples, _faults(rows)]), len(good))


def _folded(triples: pl.DataFrame, parents: pl.DataFrame, wanted: Wanted) -> pl.DataFrame:
    """A variant's values become its product's, but for its name. A click on its id reaches the product."""
    triples = triples.join(parents, left_on="subject", right_on="_subject", how="left", maintain_order="left")
    variants = (
        triples.drop_nulls("_parent").unique("subject", maintain_order=True).rename({"_parent": "_subject"})
    )
    own_name = pl.col("_parent").is_not_null() & pl.col("predicate").str.contains(_OWN_NAME)
    kept = triples.filter(~own_name).with_columns(subject=pl.coalesce("_parent", "subject")).drop("_parent")
    ids = _stated(variants, pl.lit(wanted.url_predicate), pl.col("subject"), literal=False)
    return pl.concat([kept, ids]).unique(maintain_order=True)


def _stated(rows: pl.DataFrame, predicate: pl.Expr, value: pl.Expr, literal: pl.Expr | bool) -> pl.DataFrame:
    triples = rows.with_columns(subject="_subject", predicate=predicate, object=value, literal=literal)
    return triples.select("subject", "predicate", "object", "literal").drop_nulls("object")


def _digests(rows: pl.DataFrame) -> pl.Series:
    """An id from a row's content, which is the same however the table is divided, and for equal rows."""
    cells = [
        name + "=" + (pl.col(name).list.join("\1") if rows.schema[name] == pl.List else pl.col(name))
        for name in sorted(data_columns(rows))
    ]
    content = rows.select(pl.concat_str(cells, separator="\0", ignore_nulls=True)).to_series()
    return per_distinct(content, lambda text: f"row:{hashlib.sha1(text.encode()).hexdigest()[:20]}")
