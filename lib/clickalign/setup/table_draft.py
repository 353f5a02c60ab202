"""A catalog table's settings from its first rows: the id column and list separators, or an edge's columns."""

import re
from typing import Any

import polars as pl

from clickalign.config.sources import EdgeColumns, GraphSource
from clickalign.formats.files import TABLES, files_of, format_of
from clickalign.formats.tables import Table, open_table
from clickalign.setup.naming import names_a_role, singular, words_in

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
    cells = {column: table.cells(column) for column in table.columns}
    separators = {column: mark for column, values in cells.items() if (mark := _separator(column, values))}
    return {"id": _id_column(cells), "split": separators}


def _id_column(cells: dict[str, pl.Series]) -> str | None:
    rows = max(map(len, cells.values()))
    unique = [
        name for name, values in cells.items() if len(values) > 0.98 * rows and values.n_unique() > 0.8 * rows
    ]
    return next(
        (name for pattern in _IDS for name in unique if re.fullmatch(pattern, " ".join(words_in(name)))), None
    )


def _separator(column: str, cells: pl.Series) -> str | None:
    """A mark separates a list when the items that it leaves recur. "Doe, Jane" and "1,234" are no lists."""
    cells = cells.filter(cells.str.contains(r"\p{L}|\|") & ~cells.str.contains(r"^(?:https?:|\[)|</"))
    noun = "".join(words_in(column)[-1:])
    several = singular(noun) != noun and not names_a_role(singular(noun))
    for mark in "|>;,":
        lists = cells.filter(cells.str.contains(mark, literal=True)).unique()
        if not len(lists) or cells.str.contains(mark, literal=True).sum() < 0.05 * len(cells):
            continue
        items = lists.str.split(mark).explode().str.strip_chars()
        alone = items.is_in(cells.implode()).sum() > len(items) / 2
        recur = items.n_unique() < 0.7 * len(items) and (several or len(items) > 2.1 * len(lists))
        if mark in "|>" or alone or recur:
            return mark
    return None
