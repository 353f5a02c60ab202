"""A log's rows in memory, joined and counted as a run does it, for the commands that have no Spark."""

import polars as pl

from clickalign.formats.clicks import NO_QUERY, REPEAT, emptied
from clickalign.formats.events import MAX_SECONDS_TO_CLICK
from clickalign.formats.tables import per_distinct
from clickalign.text.pages import PageRule


def settled(rows: pl.DataFrame) -> pl.DataFrame:
    """The readers' rows with their `file`: each click has its search's query, and a repeat is dropped."""
    clicks = _with_queries(rows) if rows["is_search"].any() else rows
    key = ["text", "url", "date", "identity"]
    by_visitor = pl.col("once") & ~pl.struct(key).is_first_distinct()
    fullest = pl.col("file").sort_by("copies", "file", descending=True).first().over(key)
    in_other_file = pl.col("identity").is_not_null() & ~pl.col("once") & (pl.col("file") != fullest)
    unasked = pl.when(pl.col("text").is_null()).then(pl.lit(NO_QUERY))
    reason = unasked.when(by_visitor | in_other_file).then(pl.lit(REPEAT))
    judged = clicks.with_columns(copies=pl.len().over(*key, "file")).with_columns(
        dropped=pl.coalesce("dropped", reason)
    )
    return emptied(judged).with_columns(judged["file"])


def _with_queries(rows: pl.DataFrame) -> pl.DataFrame:
    search = pl.when("is_search").then(pl.struct("query", "text", "time"))
    ordered = rows.with_row_index().sort("search", "time", ~pl.col("is_search"), "query")
    last = search.forward_fill().over("search")
    in_time = (pl.col("time") - last.struct["time"] <= MAX_SECONDS_TO_CLICK).fill_null(True)
    found = {name: pl.coalesce(name, pl.when(in_time).then(last.struct[name])) for name in ("query", "text")}
    return ordered.with_columns(**found).filter(~pl.col("is_search")).sort("index").drop("index")


def as_listed(clicked: pl.Series, listed: pl.Series) -> pl.Series:
    """For each clicked URL, the catalog's URL or id that it reaches, else null. Both are canonical."""
    urls = listed.drop_nulls().unique().sort().to_list()
    rule = PageRule.of(urls)
    ranked = sorted((rank, page, url) for url in urls for rank, page in enumerate(rule.listed_as(url)))
    pages = {page: url for _, page, url in reversed(ranked)}
    return per_distinct(
        clicked, lambda url: next((pages[p] for p in rule.candidates(url) if p in pages), None)
    )


def shown_url(url: pl.Expr, clicks: pl.Expr, min_clicks: int) -> pl.Expr:
    """What may be shown of an unlisted URL that has this many clicks: never a parameter, nor a rare path."""
    site = url.str.extract(r"^([^/?#]*)/").fill_null("")
    return pl.when(clicks >= min_clicks).then(url.str.replace(r"(?s)\?.*", "?…")).otherwise(site + "/…")


def shown_pages(clicks: pl.DataFrame, min_clicks: int) -> pl.Series:
    """As `shown_url`, but a rare page keeps its first folder where that is much clicked, as in /products/…"""
    url, total = pl.col("url"), pl.sum("clicks")
    folder = url.str.extract(r"^([^/?#]*/[^/?#]+)/")
    page = shown_url(url, total.over(url.str.split("?").list.first()), min_clicks)
    is_known = page.str.ends_with("/…") & (total.over(folder) >= min_clicks)
    return clicks.select(pl.coalesce(pl.when(is_known).then(folder + "/…"), page)).to_series()
