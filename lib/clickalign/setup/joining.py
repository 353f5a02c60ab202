"""How a log's clicks meet a catalog: by id, by a column's value, or by a page whose URL holds that value."""

import re
from typing import NamedTuple

import polars as pl

from clickalign.formats.tables import Table, per_distinct
from clickalign.text.pages import PageRule
from clickalign.text.urls import canonical_url

_URL_PART = re.compile(r"(?<=[/=])[^/?&=#]+?(?=(?:\.html?|\.php)?(?:[/?&#]|$))")
# These columns hold small numbers too, which a catalog's ids may equal by chance.
_NOT_CLICKED = re.compile(
    r"user|client|session|visit|customer|account|member|device|query|search|event|pos|rank|count|clicks|^u?id$",
    re.IGNORECASE,
)
MIN_TYPED_IDS = 3


class Key(NamedTuple):
    """What is clicked is `template`, filled with a value of `predicate`."""

    predicate: str
    template: str


def clicked_key(triples: pl.DataFrame, name: str, clicked: pl.Series) -> Key | None:
    """The property that the most clicked pages hold, of those that tell entities apart as the `name` does."""
    values = triples.filter("literal").select("predicate", part="object").unique()
    values = values.filter(pl.len().over("predicate") >= len(values.filter(predicate=name)) / 2)
    values = values.with_columns(part=per_distinct(values["part"], canonical_url))
    # Nothing yet says which parameters count, so each page is tried with them and without.
    rule = PageRule()
    pages = pl.Series(
        sorted({page for url in clicked.unique() for page in (rule.unlisted(url), rule.candidates(url)[-1])}),
        dtype=pl.String,
    )
    forms = [(page, "{}") for page in pages] + [
        (part[0], f"{'' if page[0] == '/' else 'https://'}{page[: part.start()]}{{}}{page[part.end() :]}")
        for page in pages
        for part in _URL_PART.finditer(page)
    ]
    parts = pl.DataFrame(forms, {"part": pl.String, "template": pl.String}, orient="row")
    hits = values.join(parts, on="part").group_by("predicate", "template").len()
    by_id = pages.is_in(triples["subject"].implode()).sum()
    best = hits.filter(pl.col("len") > max(by_id, 1)).sort("len", "template", "predicate", descending=True)
    return Key(*best.row(0)[:2]) if len(best) else None


def joins_variants(triples: pl.DataFrame, name: str, key: str) -> bool:
    """Whether the rows that share a `key` are one thing in several sizes or colours."""
    keys, names = (triples.filter(predicate=each).select("subject", "object") for each in (key, name))
    shared = keys.join(names, on="subject", how="left").group_by("object")
    sizes = shared.agg(
        rows=pl.col("subject").n_unique(), names=pl.col("object_right").drop_nulls().n_unique()
    )
    everywhere = keys["subject"].n_unique() > 0.98 * triples["subject"].n_unique()
    return everywhere and (sizes["rows"] > 1).sum() > 0.1 * len(sizes) > (sizes["names"] > 1).sum()


def site_of(relative: pl.Series, absolute: pl.Series) -> str | None:
    """The site on which paths such as /shoes/7 among the first meet the URLs among the second."""
    paths = per_distinct("https://host" + relative.filter(relative.str.contains(r"^/[^/\s]")), canonical_url)
    if paths.is_empty():
        return None
    pages = per_distinct(absolute.filter(absolute.str.contains(r"^\S+/")).unique(), canonical_url)
    parts = pages.str.extract_groups(r"^(?P<host>[^/]+)(?P<path>/[^?]*)").struct.unnest()
    paths = paths.str.split("?").list.first()
    hosts = parts.filter(("host" + pl.col("path")).is_in(paths.implode()))["host"].mode().sort()
    return f"https://{hosts[0]}" if len(hosts) else None


def clicked_column(log: Table, query: str, triples: pl.DataFrame) -> str | None:
    """The log's column that holds URLs, or else the most of the catalog's values."""
    known, hits = triples["object"].implode(), {}
    for column in log.columns:
        cells = log.cells(column).unique()
        found = (cells.is_in(known) | cells.str.contains("^https?://")).sum()
        if found > len(cells) / 2 and column != query and not _NOT_CLICKED.search(column):
            hits[column] = found
    return max(hits, key=hits.__getitem__, default=None)


def searched_by_id(triples: pl.DataFrame, column: str, clicks: pl.DataFrame, noun: str) -> bool:
    """Whether the ids are SKUs: a product's codes of letters and digits, or typed by those who click them."""
    ids = triples.filter(predicate=column)["object"]
    coded = ids.str.contains(r"^[A-Z_-]+\d[A-Z\d_-]*$").sum() > len(ids) / 2
    typed = clicks.filter(pl.col("query") == pl.col("url"), pl.col("query").str.contains(r"\d{5}"))
    return (noun == "product" and coded) or typed["query"].n_unique() >= MIN_TYPED_IDS
