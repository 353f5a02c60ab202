"""The reader for each file of a graph source. Nothing here needs Spark."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from clickalign.config.domain import Domain
from clickalign.config.sources import GraphSource
from clickalign.errors import UserError
from clickalign.formats.catalog import catalog_converter
from clickalign.formats.files import Reader, Share, files_of, format_of
from clickalign.formats.options import has_families
from clickalign.formats.pages import read_html, read_jsonld, read_warc
from clickalign.formats.rdf import read_ntriples, read_turtle
from clickalign.formats.tables import Converter, Table, open_table
from clickalign.formats.triples import Wanted, stacked
from clickalign.formats.wikidata import read_wikidata
from clickalign.storage import Location

_READERS = {
    "ntriples": read_ntriples,
    "turtle": read_turtle,
    "wikidata": read_wikidata,
    "html": read_html,
    "warc": read_warc,
    "jsonld": read_jsonld,
}
_READ_WHOLE = ("turtle", "html", "xlsx", "feed")


class GraphInput:
    """A source as a domain reads it. With no domain, everything in it is read."""

    def __init__(self, source: GraphSource, domain: Domain | None = None) -> None:
        expand = domain.expand if domain else str
        self.names = {expand(old): expand(new.removeprefix("^")) for old, new in source.rename.items()}
        self.reversed = [expand(old) for old, new in source.rename.items() if new.startswith("^")]
        self.source = source.model_copy(update={"type": source.type and [*map(expand, source.type)]})
        self.wanted = self._before_renaming(Wanted.by(domain) if domain else Wanted())

    def readers(self) -> Iterator[Reader]:
        return map(self._reader, files_of(self.source))

    def converter(self, table: Table, whole: Iterable[pl.DataFrame] | None = None) -> Converter:
        if whole is None and has_families(self.source):
            raise UserError(f"options, parent and variants need a file. Export {table.name} to Parquet.")
        convert = catalog_converter(table, self.source, self.wanted, whole)
        return lambda rows: self._finished(convert(rows))

    def _reader(self, file: Location) -> Reader:
        format = self.source.format or format_of(file, self.source)
        if format == "ubi":
            raise UserError(f"{file} looks like a click log, not a catalog. List it under clicks.")
        if format in _READERS:
            read = partial(_READERS[format], file, self.source, self.wanted)
            return Reader(file, lambda share: map(self._finished, read(share)), format not in _READ_WHOLE)
        table, rows = open_table(file, format, self.source)
        convert = self.converter(table, rows(Share()))
        return Reader(file, lambda share: map(convert, rows(share)), format not in _READ_WHOLE)

    def _before_renaming(self, wanted: Wanted) -> Wanted:
        central = [old for old, new in self.names.items() if new in wanted.center_types]
        predicates = wanted.predicates and wanted.predicates.difference(self.names).union(
            old for old, new in self.names.items() if wanted.wants(new)
        )
        literals = wanted.literals.union(old for old, new in self.names.items() if new in wanted.literals)
        return replace(
            wanted,
            predicates=predicates,
            literals=literals.difference(self.reversed),
            center_types=(*wanted.center_types, *central),
        )

    def _finished(self, triples: pl.DataFrame) -> pl.DataFrame:
        """Most of a dump may be dropped, so a batch has one row for each reason."""
        dropped = triples.drop_nulls("dropped").group_by("dropped", maintain_order=True)
        good = self._renamed(triples.filter(pl.col("dropped").is_null()))
        return stacked([good, dropped.agg(pl.first("place"), pl.sum("rows"))])

    def _renamed(self, triples: pl.DataFrame) -> pl.DataFrame:
        if not self.names:
            return triples
        backwards, predicate = (
            pl.col("predicate").is_in(self.reversed),
            pl.col("predicate").replace(self.names),
        )
        value = pl.when(predicate == self.wanted.type_predicate).then(pl.col("object").replace(self.names))
        return triples.with_columns(
            subject=pl.when(backwards).then("object").otherwise("subject"),
            predicate=predicate,
            object=pl.when(backwards).then("subject").otherwise(value.otherwise("object")),
            literal=pl.col("literal") & ~backwards,
        )
