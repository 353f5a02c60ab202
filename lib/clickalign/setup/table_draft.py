"""A catalog table's settings from its first rows: its id, options and variants, or an edge's columns."""

import re
from typing import Any

import polars as pl

from clickalign.config.sources import EdgeColumns, GraphSource
from clickalign.formats.files import TABLES, files_of, format_of
from clickalign.formats.options import PAIR
from clickalign.formats.tables import Table, open_table
from clickalign.setup.naming import words_in

_IDS = [
    r"id|sku|uid|uuid",
    r"(\w+ )?(id|sku|asin|isbn|ean|gtin)|\w+const|artikelnummer",
    r"handle|slug|(\w+ )*(url|link)",
]
_PAIR_LISTS = re.compile(r"attribute|varia|propert|feature|spec", re.IGNORECASE)
_PARENTS = ("parent", "parent sku", "parent id")
_FIGURES = re.compile(r"\b(year|date|price|count|pages|size|rating|score|votes|name|title|number|age)\b")
MAX_DANGLING_SHARE = 0.2
_EDGES = {
    "subject": ("subject", "source", "src", "head", "from", "s"),
    "predicate": ("predicate", "relation", "relationship", "label", "property", "p"),
    "object": ("object", "target", "dst", "tail", "to", "o"),
}


def first_table(source: GraphSource) -> Table | None:
    file = files_of(source)[0]
    format = source.format or format_of(file, source)
    return open_table(file, format, source)[0] if format in TABLES else None


def table_settings(table: Table) -> dict[str, Any]:
    ends = {part: next(filter(None, map(table.find, names)), "") for part, names in _EDGES.items()}
    if all(ends.values()) and len(table.columns) <= 5:
        return {"edges": EdgeColumns(**ends)}
    return {"id": _id_column(table)} | _options(table) | _families(table)


def _options(table: Table) -> dict[str, Any]:
    """Columns such as "Option1 Name" with "Option1 Value". WooCommerce's "value(s)" hold lists."""
    names = {found[1]: c for c in table.columns if (found := re.fullmatch(r"(?i)(.*\d)[ _]name", c))}
    pairs = {
        names[found[1]]: column
        for column in table.columns
        if (found := re.fullmatch(r"(?i)(.*\d)[ _]values?(?:\(s\))?", column)) and found[1] in names
    }
    lists = {column: "," for column in pairs.values() if column.endswith("s") or column.endswith("(s)")}
    return {"options": pairs, "split": lists} if pairs else {}


def _families(table: Table) -> dict[str, Any]:
    """Columns of "name=value" lists, and what ties variants to their products."""
    headed = (column for column in table.columns if _PAIR_LISTS.search(column))
    lists = [c for c in headed if (cells := table.cells(c)).str.contains(PAIR).sum() > len(cells) / 2]
    variants = next((column for column in lists if table.cells(column).str.contains("^sku=").any()), None)
    parent = next(filter(None, map(table.find, _PARENTS)), None) if table.find("sku") else None
    return {
        "attributes": [each for each in lists if each != variants],
        "variants": variants,
        "parent": parent,
    }


def linking_edges(triples: pl.DataFrame) -> list[str]:
    """The edges that lead to entities, for a list whose ids are numbers, which a year or a count may equal."""
    if not triples["subject"].str.contains(r"^\d+$").any():
        return []
    shares = triples.group_by("predicate").agg(pl.col("literal").mean()).sort("predicate")
    return [
        predicate
        for predicate, literals in shares.iter_rows()
        if literals < MAX_DANGLING_SHARE and not _FIGURES.search(" ".join(words_in(predicate)))
    ]


def _id_column(table: Table) -> str | None:
    rows = table.sample["_dropped"].null_count()
    words = {column: " ".join(words_in(column)) for column in table.columns}
    if table.find("option1 value") and (handle := table.find("handle") or table.find("url handle")):
        return handle  # Shopify gives each variant and each picture a row.
    for column in (c for pattern in _IDS for c in words if re.fullmatch(pattern, words[c])):
        cells = table.cells(column)
        if len(cells) > 0.98 * rows and cells.n_unique() > 0.8 * rows:
            return column
    return None
