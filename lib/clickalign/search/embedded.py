"""The catalog in an embedded search engine, which scores boosts as a search server would."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl
import tantivy
from tantivy import Occur, Query

from clickalign.search.clauses import Boost
from clickalign.text.stems import stem
from clickalign.text.tokens import words_of

# One thread with room for the whole catalog keeps the documents in one segment, in their order.
HEAP_BYTES = 1_000_000_000


class EmbeddedIndex:
    def __init__(self, properties: pl.DataFrame, domain: Mapping[str, Any], language: str) -> None:
        """`properties` are numbered by document."""
        center = domain["center"]["name"]
        named = [name for name, relation in domain["relations"].items() if relation["kind"] == "name"]
        self.language, builder = language, tantivy.SchemaBuilder()
        for field in ("name", "values"):
            builder.add_text_field(field, tokenizer_name="whitespace")
        builder.add_text_field("held", tokenizer_name="raw", index_option="basic")
        builder.add_unsigned_field("document", indexed=True, fast=True)
        self.schema = builder.build()
        index = tantivy.Index(self.schema)
        writer = index.writer(HEAP_BYTES, 1)
        for document, name, values, held in self._rows(properties, named, center).iter_rows():
            fields = {"document": document, "name": name, "values": values, "held": held}
            writer.add_document(tantivy.Document.from_dict(fields, self.schema))
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self.searcher = index.searcher()

    def _rows(self, properties: pl.DataFrame, named: Sequence[str], center: str) -> pl.DataFrame:
        rows, is_center = (
            properties.filter(pl.col("relation").is_in([center, *named])),
            pl.col("relation") == center,
        )
        names = rows["name"].unique()
        stems = pl.col("name").replace_strict(names, [" ".join(self._stems(name)) for name in names])
        held = (
            pl.when(is_center)
            .then(pl.lit("=") + pl.col("center"))
            .otherwise(pl.format("{}={}", "relation", "name"))
        )
        texts = (
            rows.with_columns(stems=stems, held=held)
            .sort("document", "held")
            .group_by("document", maintain_order=True)
        )
        return texts.agg(
            name=pl.col("stems").filter(is_center), values=pl.col("stems").filter(~is_center), held="held"
        )

    def _stems(self, text: str) -> list[str]:
        return [stem(word, self.language) for word in words_of(text)]

    def _query(self, boost: Boost) -> Query:
        if boost.match in ("value", "entity"):
            held = Query.term_query(self.schema, "held", f"{boost.relation or ''}={boost.text}", "basic")
            return Query.const_score_query(held, boost.weight)
        field, stems = "values" if boost.match == "words in values" else "name", self._stems(boost.text)
        if boost.match == "phrase" and len(stems) > 1:
            return Query.phrase_query(self.schema, field, list(stems))
        return Query.boolean_query(
            [(Occur.Should, Query.term_query(self.schema, field, each)) for each in stems]
        )

    def scores(
        self, boosts: Sequence[Boost], most: int, among: Sequence[int] = (), without: Sequence[str] = ()
    ) -> dict[int, float]:
        """The best documents by the sum of the boosts, with their scores. `without` are words that none may have."""
        clauses = [(Occur.Should, self._query(boost)) for boost in boosts]
        for word in without:
            excluded = [Boost("", "words", word), Boost("", "words in values", word)]
            clauses += [(Occur.MustNot, self._query(boost)) for boost in excluded]
        if among:
            chosen = Query.term_set_query(self.schema, "document", list(among))
            clauses.append((Occur.Must, Query.const_score_query(chosen, 0.0)))
        hits = self.searcher.search(Query.boolean_query(clauses), most, count=False).hits
        documents = self.searcher.fast_field_values("document", [address for _, address in hits])
        return {int(document or 0): score for document, (score, _) in zip(documents, hits, strict=True)}
