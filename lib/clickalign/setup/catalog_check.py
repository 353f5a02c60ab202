"""A config's domain, tried on a sample of its catalog."""

import polars as pl

from clickalign.config.domain import MAX_NAME_WORDS, Relation
from clickalign.config.settings import Config
from clickalign.setup.findings import EXAMPLES, Findings, check_rows, commonest
from clickalign.setup.sample import entity_names, follow, sample_graph
from clickalign.setup.survey import survey_of

MAX_LOST_SHARE = 0.1
_YEAR = r"(?:^|\D)[12]\d{3}(?:\D|$)"


class CatalogCheck:
    def __init__(self, config: Config, found: Findings) -> None:
        self.config, self.domain, self.found = config, config.domain, found
        self.sample = sample_graph(config.graph, config.domain)
        self.triples = self.sample.good
        self.entities = entity_names(self.triples, self.domain)
        self.centers = self.entities.filter("central")
        self.complete = self.sample.whole and not any(source.table for source in config.graph)

    def run(self) -> None:
        check_rows(self.found, "Catalog", self.sample, "facts", self.config.max_malformed_share)
        self._center()
        if self.centers.is_empty():
            return
        if not self.domain.relations:
            self.domain = survey_of(self.triples, self.domain, self.config.language.code).domain
        values = [self._relation(name, relation) for name, relation in self.domain.relations.items()]
        self._aliases(pl.concat([self.centers["name"], *values]))
        self._ids()
        if (path := self.domain.popularity) and not self._values([path]).str.contains(r"\d").any():
            self.found.warn(f"The popularity ({path}) has no figure. Set domain.popularity, or remove it.")

    def _center(self) -> None:
        center, names = self.domain.center, self.centers["name"]
        self._show(center.name, len(names), names)
        typed = follow(self.triples, self.domain, self.domain.types)
        central = typed.filter(pl.col("end").is_in([*map(self.domain.expand, center.type)]))["start"]
        if names.is_empty():
            if self.complete or len(self.triples):
                self.found.fail(
                    f"Nothing has both the type {center.type[0]} and a name in {self.domain.names[0]} "
                    f"(types seen: {commonest(typed['end']) or 'none'}). Set domain.center.type and "
                    "domain.names, and check that the names are in the run's language.",
                    self.complete,
                )
            return
        unnamed = central.n_unique() - len(names) if self.complete else 0
        unusable = int((~names.str.count_matches(r"\w+").is_between(1, MAX_NAME_WORDS)).sum())
        if unnamed:
            self.found.show(f"  ({unnamed:,} more have no name, and are left out)")
        if unusable:
            self.found.show(f"  ({unusable:,} names have no word, or over {MAX_NAME_WORDS})")
        if unnamed + unusable > MAX_LOST_SHARE * central.n_unique():
            self.found.warn(
                f"{unnamed + unusable:,} of {central.n_unique():,} have no name that a query could hold. "
                "Set domain.names to a fuller or shorter one."
            )

    def _relation(self, name: str, relation: Relation) -> pl.Series:
        values = self._values(relation.path)
        self._show(name, values.n_unique(), values)
        if values.is_empty():
            mend = "Correct it, or remove the relation."
            self.found.fail(f'The path of "{name}" reaches no value. {mend}', self.complete)
        elif relation.kind == "date" and not values.str.contains(_YEAR).any():
            self.found.fail(f'No value of the date "{name}" shows a four-digit year. Export them so.')
        elif relation.kind == "number" and values.str.contains(r"\d").sum() < len(values) / 2:
            self.found.warn(f'Most values of the number "{name}" have no figure. Set its kind to name.')
        elif values.str.contains(r"\S\|\S").sum() > MAX_LOST_SHARE * len(values):
            self.found.warn(
                f'Values of "{name}" look like lists with "|". Name its column under graph.split.'
            )
        return values

    def _values(self, paths: list[str]) -> pl.Series:
        ends = follow(self.triples, self.domain, paths)
        own = ends.filter(pl.col("start").is_in(self.centers["entity"].implode()))
        named = own.join(self.entities, left_on="end", right_on="entity", how="left")
        return named.select(name=pl.when("literal").then("end").otherwise("name"))["name"].drop_nulls()

    def _aliases(self, names: pl.Series) -> None:
        known = {*names.str.to_lowercase().unique()} if self.domain.aliases else set()
        ids = self.entities["entity"]
        idle = [
            key
            for key in self.domain.aliases
            if key.lower() not in known and self.domain.expand(key) not in ids
        ]
        if idle:
            where = "the catalog" if self.complete else "the part of the catalog that was read"
            self.found.warn(
                f"domain.aliases names nothing in {where}: {', '.join(idle)}. "
                "The key is the catalog's name or id, and the values are what people type."
            )

    def _ids(self) -> None:
        """Rows with one id are merged, which is wrong where they are different things."""
        names = follow(self.triples, self.domain, self.domain.names[:1]).unique(["start", "end"])
        shared = names.filter(pl.col("start").is_duplicated())["start"].unique().sort()
        if any(source.id for source in self.config.graph) and len(shared) > MAX_LOST_SHARE * len(
            self.entities
        ):
            self.found.warn(
                f"{len(shared):,} ids, such as {', '.join(shared.head(EXAMPLES))}, are each in rows with "
                "different names, which become one entity. If they are different things, set graph.id."
            )

    def _show(self, name: str, count: int, values: pl.Series) -> None:
        self.found.show(f"  {name:<22} {count:>9,}  {commonest(values)}")
