"""A catalog table's settings from its first rows: the id column, or an edge's columns."""

import re
from typing import Any

import polars as pl

from clickalign.config.sources import EdgeColumns, GraphSource
from clickalign.formats.files import TABLES, files_of, format_of
from clickalign.formats.tables import Table, open_table
from clickalign.setup.naming import words_in

_IDS = [
    r"id|sku|uid|uuid",
    r"(\w+ )?(id|sku|asin|isbn|ean|gtin)|\w+const|artikelnummer",
    r"handle|slug|(\w+ )*(url|link)",
]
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
    return {"id": _id_column({column: table.cells(column) for column in table.columns})}


def _id_column(cells: dict[str, pl.Series]) -> str | None:
    rows = max(map(len, cells.values()))
    unique = [
        name for name, values in cells.items() if len(values) > 0.98 * rows and values.n_unique() > 0.8 * rows
    ]
    return next(
        (name for pattern in _IDS for name in unique if re.fullmatch(pattern, " ".join(words_in(name)))), None
    )
