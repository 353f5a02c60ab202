"""A config tried on a sample of its inputs."""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath

import polars as pl

from clickalign.config.settings import Config
from clickalign.formats.joined import as_listed, shown_pages
from clickalign.formats.labelled import read_labelled
from clickalign.formats.log import log_tables
from clickalign.formats.log_columns import log_columns
from clickalign.setup.preflight import FILES_TRIED
from clickalign.setup.sample import Sample, entity_names, entity_urls, follow, sample_clicks, sample_graph
from clickalign.setup.survey import survey_of

EXAMPLES = 3
UNREACHED_EXAMPLES = 8
_YEAR = r"(?:^|\D)[12]\d{3}(?:\D|$)"


class Checkup:
    """`report` gives the lines to show, and leaves in `faults` what would stop or spoil a run."""

    def __init__(self, config: Config) -> None:
        self.config, self.domain = config, config.domain
        self.faults: list[str] = []
        self.graph = sample_graph(config.graph, config.domain)
        self.triples = self.graph.good
        self.log = sample_clicks(config.clicks, self.triples)
        self.entities = entity_names(self.triples, self.domain)
        self.centers = self.entities.filter("central")
        self.complete = self.graph.whole and not any(source.table for source in config.graph)

    def report(self) -> Iterator[str]:
        yield from self._rows("Catalog", self.graph, "facts")
        yield from self._relations()
        yield ""
        yield from self._rows("Click log", self.log, "rows")
        yield from self._columns()
        yield from self._reach()
        for source in (*self.config.graph, *self.config.clicks):
            if source.table:
                yield f"The Spark table {source.table} is not checked, since that needs Spark."
        for name, path in self.config.evaluate.sets.items():
            yield from self._labelled(name, path)

    def _labelled(self, name: str, path: str) -> Iterator[str]:
        queries = read_labelled([path])
        yield f"Labelled set {name}: {len(queries):,} queries"
        labels = {label for q in queries for label in (*q.explicit, *q.implicit, *(s.slot for s in q.slots))}
        if self.domain.relations and (unknown := sorted(labels - self.domain.parts().keys())):
            yield f"  Not in the domain, and so always missed: {_printable(', '.join(unknown))}"

    def _rows(self, title: str, sample: Sample, unit: str) -> Iterator[str]:
        yield f"{title}: {len(sample.good):,} {unit}" + (
            "" if sample.whole else ", from the start of the files"
        )
        rows = sample.rows if "rows" in sample.rows.columns else sample.rows.with_columns(rows=1)
        dropped = rows.drop_nulls("dropped").group_by("dropped", maintain_order=True)
        malformed = 0
        for reason, count, file, place in dropped.agg(pl.sum("rows"), pl.first("file", "place")).iter_rows():
            first = ", ".join(filter(None, [PurePosixPath(file).name, place]))
            yield f"  {count:,} set aside, {reason} (first: {first})"
            malformed += count * reason.startswith("malformed")
        total = int(rows["rows"].sum())
        if malformed > self.config.max_malformed_share * total:
            self.faults.append(
                f"{malformed / total:.0%} of the {title.lower()} is malformed, and max_malformed_share "
                f"is {self.config.max_malformed_share:g}. Mend the rows named above, or raise it."
            )

    def _relations(self) -> Iterator[str]:
        center = self.domain.center
        yield _line(center.name, len(self.centers), self.centers["name"])
        typed = follow(self.triples, self.domain, self.domain.types)
        central = typed.filter(pl.col("end").is_in([*map(self.domain.expand, center.type)]))["start"]
        if self.complete and (unnamed := central.n_unique() - len(self.centers)):
            yield f"  ({unnamed:,} more have no name, and are left out)"
        if self.centers.is_empty():
            if self.complete:
                self.faults.append(
                    f"Nothing has both the type {center.type[0]} and a name in {self.domain.names[0]} "
                    f"(types seen: {_commonest(typed['end']) or 'none'}). Set domain.center.type and domain.names, "
                    "and check that the names are in the run's language."
                )
            return
        domain = self.domain
        if not domain.relations:
            domain = survey_of(self.triples, domain, self.config.language.code).domain
        for name, relation in domain.relations.items():
            ends = follow(self.triples, domain, relation.path).filter(
                pl.col("start").is_in(self.centers["entity"].implode())
            )
            named = ends.join(self.entities, left_on="end", right_on="entity", how="left")
            values = named.select(pl.when("literal").then("end").otherwise("name")).to_series().drop_nulls()
            yield _line(name, values.n_unique(), values)
            if values.is_empty() and self.complete:
                self.faults.append(
                    f'The path of "{name}" reaches no value. Correct it, or remove the relation.'
                )
            elif relation.kind == "date" and len(values) and not values.str.contains(_YEAR).any():
                self.faults.append(f'No value of the date "{name}" shows a four-digit year. Export them so.')

    def _columns(self) -> Iterator[str]:
        found = (
            ", ".join(
                f"{role}: {name or 'none'}"
                for role, name in log_columns(table, source)
                if name or role in ("clicks", "date")
            )
            for source in self.config.clicks
            for table in islice(log_tables(source), FILES_TRIED)
        )
        return (f"  Columns: {{{_printable(columns)}}}" for columns in dict.fromkeys(found))

    def _reach(self) -> Iterator[str]:
        clicks = self.log.good
        if clicks.is_empty():
            if not all(source.table for source in self.config.clicks):
                self.faults.append("The click log has no usable row. Check clicks.columns.")
            return
        pages = entity_urls(self.triples, self.domain, self.entities["entity"])
        missed = clicks.filter(as_listed(clicks["url"], pages).is_null())
        total, reached = int(clicks["clicks"].sum()), len(clicks) - len(missed)
        dates = clicks["date"].drop_nulls().cast(pl.String).sort()
        yield f"  {total:,} clicks, {clicks['text'].n_unique():,} queries" + (
            f", {dates[0]} to {dates[-1]}" if len(dates) else ""
        )
        yield (
            f"  {'' if self.complete else 'At least '}{reached:,} rows ({reached / len(clicks):.0%}) "
            f"reach the catalog, with {1 - int(missed['clicks'].sum()) / total:.0%} of the clicks"
        )
        shown = missed.filter(pl.col("clicks").sum().over("text") >= self.config.min_clicks)
        if len(shown):
            yield "  The most clicked of the rest, which only the seed walk can reach:"
            yield from _unreached(shown, self.config.privacy.min_searches)
        if not reached and len(pages):
            listed = follow(self.triples, self.domain, self.domain.urls)
            if self.complete and self.log.whole and len(listed) and "graph_urls" in self.config.mine.sources:
                self.faults.append(
                    "No click reaches the catalog. Mend that, or set mine.sources to seed_walk."
                )
            yield f"  The catalog's pages and ids look like this: {', '.join(pages.head(EXAMPLES))}"
            yield "  If they should match, set domain.urls, or the catalog's id, urls or base_url."


def _unreached(clicks: pl.DataFrame, min_clicks: int) -> Iterator[str]:
    """No more than two for one site, so that the examples show each kind of miss. Nothing rare is shown."""
    pairs = clicks.group_by("query", "url").agg(pl.sum("clicks"))
    pairs = pairs.with_columns(
        query=pl.when(pl.col("clicks") >= min_clicks).then("query").otherwise(pl.lit("(rare queries)")),
        url=shown_pages(pairs, min_clicks),
    )
    pairs = pairs.group_by("query", "url").sum().sort("clicks", "query", "url", descending=True)
    pairs = pairs.unique("url", keep="first", maintain_order=True)
    varied = pairs.filter(pl.int_range(pl.len()).over(pl.col("url").str.extract(r"^([^/]*/[^/]*)/")) < 2)
    for query, url, count in varied.head(UNREACHED_EXAMPLES).iter_rows():
        yield f"    {count:>7,}  {_printable(query):<40}  {_printable(url)}"


def _line(name: str, count: int, values: pl.Series) -> str:
    return f"  {name:<22} {count:>9,}  {_commonest(values)}"


def _commonest(values: pl.Series) -> str:
    counts = values.alias("value").value_counts().sort("count", "value", descending=[True, False])
    return ", ".join(_printable(value[:40]) for value in counts["value"].head(EXAMPLES))


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
