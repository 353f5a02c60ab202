"""The rows that every graph reader yields, and the part of a graph that a domain wants."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from clickalign.config.domain import Domain
from clickalign.text.prefixes import BUILT_IN_PREFIXES

RDF_TYPE = BUILT_IN_PREFIXES["rdf"] + "type"
SCHEMA_ORG = BUILT_IN_PREFIXES["s"]
NAME = SCHEMA_ORG + "name"
_NORWEGIAN = {"no": "nb", "nb": "no"}
OUTSIDE = "outside the domain"
CODE = "clickalign:code"
"""Holds a long number from a column that the domain leaves out, so that the privacy filter knows it."""

TRIPLE_COLUMNS = pl.Schema(
    {
        "subject": pl.String,
        "predicate": pl.String,
        "object": pl.String,
        "literal": pl.Boolean,
        "place": pl.String,
        "dropped": pl.String,
        "rows": pl.Int64,
    }
)
"""`rows` adds up to the input's rows, so that a malformed row weighs as much as a good one with many triples."""

Triple = tuple[str, str, str, bool]


@dataclass(frozen=True)
class Wanted:
    """What readers need of a domain. The default wants everything, as before a domain is written."""

    predicates: frozenset[str] | None = None
    center_types: tuple[str, ...] = ()
    type_predicate: str = RDF_TYPE
    url_predicate: str = SCHEMA_ORG + "url"
    literals: frozenset[str] = frozenset()

    @staticmethod
    def by(domain: Domain) -> Wanted:
        return Wanted(
            frozenset(domain.predicates()) if domain.relations else None,
            tuple(map(domain.expand, domain.center.type)),
            domain.expand(domain.types[0]) if domain.types else RDF_TYPE,
            domain.expand(domain.urls[0]) if domain.urls else Wanted.url_predicate,
            frozenset(domain.literal_predicates()),
        )

    def wants(self, predicate: str) -> bool:
        return self.predicates is None or predicate in self.predicates

    def test(self, predicate: pl.Expr) -> pl.Expr:
        return pl.lit(True) if self.predicates is None else predicate.is_in(sorted(self.predicates))


def triple_frame(triples: Iterable[Triple], faults: Iterable[tuple[str | None, str]] = ()) -> pl.DataFrame:
    """Good triples, and the place and reason of each fault. `triples` may add to `faults` as it runs."""
    good = pl.DataFrame(list(triples), dict(list(TRIPLE_COLUMNS.items())[:4]), orient="row")
    bad = pl.DataFrame(list(faults), {"place": pl.String, "dropped": pl.String}, orient="row")
    return stacked([good, bad])


def stacked(frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Frames that each have some of the triple columns, as one that has them all."""
    triples = pl.concat([pl.DataFrame(schema=TRIPLE_COLUMNS), *frames], how="diagonal")
    return triples.with_columns(pl.col("rows").fill_null(1))


def standing_for(triples: pl.DataFrame, good_rows: int) -> pl.DataFrame:
    """The first good triple carries the count of all the good rows."""
    good = pl.col("dropped").is_null()
    rows = pl.when(~good).then(1).when(good.cum_sum() == 1).then(good_rows).otherwise(0)
    return triples.with_columns(rows=rows.cast(pl.Int64))


def outside(count: int) -> pl.DataFrame:
    """Counts statements that the domain has no use for."""
    return pl.DataFrame({"dropped": [OUTSIDE], "rows": [count]}).filter(count > 0)


def language_tags(languages: list[str]) -> list[str]:
    """The tags to keep, best first. "mul" marks a name that is the same in all languages.

    >>> language_tags(["pt_BR", "no"])
    ['pt-br', 'pt', 'no', 'nb', 'mul']
    """
    tags = []
    for tag in (language.lower().replace("_", "-") for language in languages):
        primary = tag.partition("-")[0]
        tags += [tag, primary, _NORWEGIAN.get(primary, primary)]
    return list(dict.fromkeys([*tags, "mul"]))
