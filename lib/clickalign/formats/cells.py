"""A catalog's cells as single values: lists are split, entities decoded and options named."""

import ast

import polars as pl

from clickalign.config.base import listed
from clickalign.config.sources import GraphSource
from clickalign.formats.options import Families, listed_options, named_options
from clickalign.formats.records import parse_object
from clickalign.formats.tables import from_base, per_distinct
from clickalign.text.escapes import ENTITY, unescape_cell

_INLINE_TAG = r"</?(?:b|i|u|em|strong|sup|sub|span)(?: \w+=[^<>]*)?>"


def cells_of(rows: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """(_subject, column, value) for each filled cell, or for each item where a record has a list."""
    lists = {name for name, kind in rows.schema.items() if kind == pl.List}
    # The table's own columns may have any name, "value" included.
    plain = [name for name in columns if name not in lists]
    frames = [rows.unpivot(plain, index="_subject", variable_name="_column", value_name="_value")]
    frames += [
        rows.select("_subject", _column=pl.lit(name), _value=name).explode("_value") for name in sorted(lists)
    ]
    return (
        pl.concat(frames).select("_subject", column="_column", value="_value").filter(pl.col("value") != "")
    )


def values_of(cells: pl.DataFrame, source: GraphSource, families: Families | None) -> pl.DataFrame:
    """The cells' single values. An id stays as written, and an option has its own name for a `column`."""
    column = pl.col("column")
    decoded = pl.when(column.is_in(source.links)).then("value").otherwise(unescaped(cells["value"]))
    values = _items(cells.with_columns(value=decoded), source)
    in_list = column.is_in([*source.attributes, *filter(None, [source.variants])])
    in_pair = column.is_in([*source.options, *source.options.values()])
    options = [named_options(values.filter(in_pair), families)] if families else []
    return pl.concat([values.filter(~in_list, ~in_pair), listed_options(values.filter(in_list)), *options])


def tidy(cell: pl.Expr, source: GraphSource) -> pl.Expr:
    text = (
        cell.str.replace_all(_INLINE_TAG, "")
        .str.replace_all(r"(?:[\s\x00]|<br ?/?>)+", " ")
        .str.strip_chars(" \u200b\ufeff")
    )
    text = from_base(text, source.base_url)
    return pl.when(~text.is_in(["", *source.missing])).then(text)


def unescaped(cells: pl.Series) -> pl.Series:
    escaped = cells.str.contains(ENTITY).arg_true()
    return (
        cells.clone().scatter(escaped, per_distinct(cells[escaped], unescape_cell)) if len(escaped) else cells
    )


def _items(cells: pl.DataFrame, source: GraphSource) -> pl.DataFrame:
    """A row for each item of a cell that is a list in JSON, or has one of its column's separators."""
    value = pl.col("value")
    is_json = value.str.contains(r"""^\s*\[\s*(?:".*"|'.*'|".*'|'.*")?\s*\]\s*$""")
    lists = cells.filter(is_json)
    lists = lists.with_columns(value=per_distinct(lists["value"], _json_items).str.split("\0"))
    parts = [cells.filter(~is_json, ~pl.col("column").is_in(list(source.split))), lists.explode("value")]
    for column, separators in source.split.items():
        items = cells.filter(column=column).filter(~is_json)
        for separator in filter(None, listed(separators)):
            items = items.with_columns(value.str.split(separator)).explode("value")
        parts.append(items)
    return pl.concat(parts)


def _json_items(cell: str) -> str:
    """Pandas writes a list as Python does, in single quotes."""
    record = parse_object(f'{{"items": {cell}}}')
    try:
        items = ast.literal_eval(cell.strip()) if isinstance(record, str) else record["items"]
    except ValueError, TypeError, SyntaxError, RecursionError, MemoryError:
        return cell
    return "\0".join(map(str, items))
