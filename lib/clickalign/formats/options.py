"""What shops' exports hold besides plain columns: options named by a cell, and rows that are variants."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from clickalign.config.sources import GraphSource
from clickalign.formats.tables import first_value

OPTION = "option."
"""Starts the predicate of an option, as in option.color."""
PAIR = r"^\s*\w+="
_VARIANT_CODE = r"(?:^|[,|])\s*sku=([^,|]+)"
# Shopify's name for the one option of a product that has none.
_NO_OPTION = "title"


@dataclass(frozen=True)
class Families:
    """What one row says of others, which may lie anywhere in the table."""

    parents: pl.DataFrame
    """(_subject, _parent) for each variant."""
    option_names: pl.DataFrame
    """(_subject, column, option), where `column` holds the option's values."""


def has_families(source: GraphSource) -> bool:
    return bool(source.options or source.parent or source.variants)


def families_in(batches: Iterable[pl.DataFrame], source: GraphSource, sku: str | None) -> Families:
    """From rows that have their `_subject`. A row is referred to by its id, as "id:7", or by its `sku`."""
    named = [sku, source.parent, source.variants, *source.options]
    rows = pl.concat(
        batch.select("_subject", *(first_value(batch, c).str.strip_chars() for c in {*filter(None, named)}))
        for batch in batches
    )
    subject = pl.col("_subject")
    codes = [*([pl.col(sku)] if sku else []), subject, "id:" + subject]
    known = pl.concat(rows.select(code=code, row=subject) for code in codes).filter(pl.col("code") != "")
    known = known.unique("code", keep="first", maintain_order=True)
    parents = [pl.DataFrame(schema={"_subject": pl.String, "_parent": pl.String})]
    if source.parent:
        found = rows.select(subject, code=source.parent).join(known, on="code")
        parents.append(found.select(subject, _parent="row"))
    if source.variants:
        pairs = rows.select(subject, code=pl.col(source.variants).str.extract_all(_VARIANT_CODE)).explode(
            "code"
        )
        found = pairs.with_columns(pl.col("code").str.extract(_VARIANT_CODE)).join(known, on="code")
        parents.append(found.select(_subject="row", _parent=subject))
    options = [pl.DataFrame(schema=dict.fromkeys(["_subject", "column", "option"], pl.String))]
    options += [rows.select(subject, column=pl.lit(v), option=name) for name, v in source.options.items()]
    return Families(
        pl.concat(parents).filter(subject != pl.col("_parent")).group_by("_subject").min(),
        pl.concat(options).filter(pl.col("option") != "").group_by("_subject", "column").min(),
    )


def named_options(values: pl.DataFrame, families: Families) -> pl.DataFrame:
    """Cells of the options' value columns. Shopify names an option in a product's first row alone."""
    named = values.join(families.option_names, on=["_subject", "column"], maintain_order="left")
    return _as_options(named).filter(pl.col("column") != OPTION + _NO_OPTION)


def listed_options(cells: pl.DataFrame) -> pl.DataFrame:
    """Cells such as "size=M,material=Wool|Silk", or "sku=1,size=M|sku=2,size=L"."""
    pairs = pl.col("value").str.replace_all(r"[,|]\s*(\w+=)", "\0${1}").str.split("\0")
    split = cells.with_columns(pairs).explode("value").filter(pl.col("value").str.contains(PAIR))
    named = split.with_columns(
        option=pl.col("value").str.extract(r"^\s*(\w+)="),
        value=pl.col("value").str.replace(PAIR, "").str.split("|"),
    )
    return _as_options(named.explode("value").with_columns(pl.col("value").str.strip_chars('"')))


def _as_options(named: pl.DataFrame) -> pl.DataFrame:
    name = pl.col("option").str.to_lowercase().str.replace_all(r"\s*/\s*", "/").str.strip_prefix("pa_")
    return named.with_columns(column=OPTION + name).drop("option")
