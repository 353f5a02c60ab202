"""A sample of the click log, tried against the catalog's. Nothing rare in the log is shown."""

from itertools import islice

import polars as pl

from clickalign.config.settings import Config
from clickalign.formats.clicks import NO_QUERY
from clickalign.formats.joined import as_listed, shown_pages
from clickalign.formats.log import log_tables
from clickalign.formats.log_columns import log_columns
from clickalign.formats.tables import per_distinct
from clickalign.setup.catalog_check import CatalogCheck
from clickalign.setup.findings import EXAMPLES, Findings, check_rows
from clickalign.setup.preflight import FILES_TRIED
from clickalign.setup.sample import entity_urls, follow, sample_clicks
from clickalign.text.tokens import normalise

UNREACHED_EXAMPLES = 8
MIN_REACHING_SHARE = 0.5
MAX_UNUSABLE_SHARE = 0.25
_UNUSABLE = f"^private|too long$|has no word$|^{NO_QUERY}$"


class LogCheck:
    def __init__(self, config: Config, catalog: CatalogCheck, found: Findings) -> None:
        self.config, self.catalog, self.found = config, catalog, found
        self.sample = sample_clicks(config.clicks, catalog.triples)
        self.complete = self.sample.whole and not any(source.table for source in config.clicks)

    def run(self) -> None:
        check_rows(self.found, "Click log", self.sample, "rows", self.config.max_malformed_share)
        self._columns()
        clicks, least = self.sample.good, self.config.min_clicks
        if clicks.is_empty():
            if not all(source.table for source in self.config.clicks):
                self.found.fail("The click log has no usable row. Check clicks.columns.", self.complete)
            return
        unusable = int(self.sample.rows["dropped"].str.contains(_UNUSABLE).sum())
        if (share := unusable / (unusable + len(clicks))) > MAX_UNUSABLE_SHARE:
            self.found.warn(f"{share:.0%} of the log's rows have no query that can be used, as listed above.")
        dates = clicks["date"].drop_nulls().cast(pl.String).sort()
        period = f", {dates[0]} to {dates[-1]}" if len(dates) else ""
        self.found.show(f"  {clicks['clicks'].sum():,} clicks, {clicks['text'].n_unique():,} queries{period}")
        frequent = clicks.filter(pl.sum("clicks").over("text") >= least)
        if frequent.is_empty():
            self.found.fail(f"No query has {least:,} clicks. Lower min_clicks.", self.complete)
        elif len(self.catalog.entities):
            self._reach(frequent if self.complete else clicks)

    def _columns(self) -> None:
        shown = (
            ", ".join(
                f"{role}: {name or 'none'}"
                for role, name in log_columns(table, source)
                if name or role in ("clicks", "date")
            )
            for source in self.config.clicks
            for table in islice(log_tables(source), FILES_TRIED)
        )
        for columns in dict.fromkeys(shown):
            self.found.show(f"  Columns: {{{columns}}}")

    def _reach(self, clicks: pl.DataFrame) -> None:
        catalog = self.catalog
        pages = entity_urls(catalog.triples, catalog.domain, catalog.entities["entity"])
        missed = clicks.filter(as_listed(clicks["url"], pages).is_null())
        reached, share = (
            len(clicks) - len(missed),
            1 - int(missed["clicks"].sum()) / int(clicks["clicks"].sum()),
        )
        at_least = "" if catalog.complete else "At least "
        self.found.show(
            f"  {at_least}{reached:,} rows ({reached / len(clicks):.0%}) reach the catalog, "
            f"with {share:.0%} of the clicks"
        )
        if len(missed):
            self.found.show("  The most clicked of the rest, which only the seed walk can reach:")
            for query, url, count in _most_clicked(missed, self.config.privacy.min_searches).iter_rows():
                self.found.show(f"    {count:>7,}  {query:<40}  {url}")
        if share < MIN_REACHING_SHARE:
            self.found.show(
                f"  The catalog's pages and ids look like this: {', '.join(pages.head(EXAMPLES))}"
            )
        self._judge(clicks, share)

    def _judge(self, clicks: pl.DataFrame, share: float) -> None:
        catalog, sources = self.catalog, self.config.mine.sources
        sure, by_url = self.complete and catalog.complete, "graph_urls" in sources
        mend = "If the pages above should match, set domain.urls, or the catalog's id, urls or base_url."
        if by_url and share:
            if share < MIN_REACHING_SHARE:
                self.found.warn(f"Only {share:.0%} of the clicks reach the catalog. {mend}")
        elif by_url and len(follow(catalog.triples, catalog.domain, catalog.domain.urls)):
            self.found.fail(f"No click reaches the catalog. {mend} Else set mine.sources to seed_walk.", sure)
        elif "seed_walk" not in sources or not self._holds_a_seed(clicks):
            self.found.fail(f"No click reaches the catalog, and no query is one of the seeds. {mend}", sure)
        elif by_url:
            self.found.warn(
                f"No click is on an id or page of the catalog, so only the seed walk is left. {mend}"
            )

    def _holds_a_seed(self, clicks: pl.DataFrame) -> bool:
        domain = self.catalog.domain
        names = per_distinct(follow(self.catalog.triples, domain, domain.names)["end"], normalise)
        seeds = {seed for part in domain.parts().values() for seed in getattr(part, "seeds", [])}
        ends = (map(normalise, seed.split("{}")) for seed in seeds)
        filled = ((before + " " + names + " " + after).str.strip_chars() for before, after in ends)
        return any(clicks["text"].is_in(texts.implode()).any() for texts in filled)


def _most_clicked(clicks: pl.DataFrame, min_clicks: int) -> pl.DataFrame:
    """No more than two for one site, so that the examples show each kind of miss."""
    pairs = clicks.group_by("text", "url").agg(pl.sum("clicks"), pl.min("query"))
    pairs = pairs.select(
        "clicks",
        query=pl.when(pl.col("clicks") >= min_clicks).then("query").otherwise(pl.lit("(rare queries)")),
        url=shown_pages(pairs, min_clicks),
    )
    pairs = pairs.group_by("query", "url").sum().sort("clicks", "query", "url", descending=True)
    pairs = pairs.unique("url", keep="first", maintain_order=True)
    varied = pairs.filter(pl.int_range(pl.len()).over(pl.col("url").str.extract(r"^([^/]*/[^/]*)/")) < 2)
    return varied.head(UNREACHED_EXAMPLES)
