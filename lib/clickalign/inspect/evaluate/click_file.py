"""A click log as a set to score on, read without Spark."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from clickalign.config.loading import load_sources
from clickalign.config.settings import PrivacySettings
from clickalign.errors import UserError
from clickalign.formats.clicks import CLICK_COLUMNS, without_private_numbers
from clickalign.formats.files import Share
from clickalign.formats.joined import as_listed, settled
from clickalign.formats.log import click_readers
from clickalign.inspect.evaluate.clicks import clicked_query
from clickalign.inspect.finished import FinishedRun
from clickalign.model.parser import Parse, Parser
from clickalign.text.privacy import Privacy

# Past this many distinct queries, a sample drawn by hash stands for the file.
MAX_QUERIES = 20_000


def read_click_file(
    path: str, settings: Mapping[str, Any], parsers: Sequence[Parser], run: FinishedRun | None
) -> tuple[list[Parse], dict[str, int], Privacy]:
    """The gold of the queries that reach the catalog, every query's clicks, and which of their words are public.

    A model knows its catalog's ids, and its run knows the pages. `settings` start with `clicks.`.
    """
    clicks = _counted(path, settings)
    pages = defaultdict(list)
    for row in run.rows("build", "urls") if run else ():
        pages[row["url"]].append(row["entity"])
    listed = as_listed(clicks["url"], pl.Series(list(pages), dtype=pl.String))
    clicks = clicks.with_columns(url=pl.coalesce(listed, "url"))
    searches, reached = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for query, url, count in (
        clicks.select(pl.col("query").min().over("text"), "url", "clicks").sort(pl.all()).rows()
    ):
        searches[query] += count
        for entity in pages.get(url) or [url] * any(url in parser.links.targets for parser in parsers):
            reached[query][entity] += count
    if not reached:
        mend = (
            "Check that it is this catalog's log."
            if run
            else "For clicks on URLs, name the model's run with --run."
        )
        raise UserError(f"No click in {path} reaches the model's catalog. {mend}")
    gold = [clicked_query(query, by_entity) for query, by_entity in reached.items()]
    return gold, searches, _privacy(clicks, parsers, run)


def _counted(path: str, settings: Mapping[str, Any]) -> pl.DataFrame:
    _, source = load_sources(path, [path], settings)
    kept = pl.DataFrame(schema={**CLICK_COLUMNS, "file": pl.String})
    drawn = pl.col("text").hash().rank("dense") <= MAX_QUERIES
    for reader in click_readers(source):
        for rows in reader.read(Share()):
            # A model holds no list of the catalog's codes, so every number that looks private is dropped.
            harmless = without_private_numbers(rows, pl.Series(dtype=pl.String))
            good = harmless.filter(pl.col("dropped").is_null()).with_columns(file=pl.lit(str(reader.file)))
            kept = pl.concat([kept, good]).filter(drawn | pl.col("search").is_not_null())
    clicks = settled(kept).filter(pl.col("dropped").is_null()).filter(drawn)
    return clicks.group_by("text", "url").agg(pl.col("query").min(), pl.col("clicks").sum())


def _privacy(clicks: pl.DataFrame, parsers: Sequence[Parser], run: FinishedRun | None) -> Privacy:
    rare = PrivacySettings.model_validate(run.summary["config"].get("privacy", {}) if run else {})
    queries = clicks.group_by("text").agg(pl.col("clicks").max())
    uses = (
        queries.select("clicks", word=pl.col("text").str.split(" ").list.unique())
        .explode("word")
        .group_by("word")
    )
    counted = uses.agg(
        frequent=(pl.len() >= rare.min_queries) | (pl.col("clicks").sum() >= rare.min_searches)
    )
    known = [
        word
        for parser in parsers
        for words in (parser.lexicon.words, parser.speech.plain_words)
        for word in words
    ]
    return Privacy([*counted.filter("frequent")["word"], *known, *(run.public_words() if run else ())])
