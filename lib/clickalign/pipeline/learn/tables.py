"""The log's counts and the catalog's text, numbered alike, as the signals of a ranker."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import marisa_trie
import numpy as np
import polars as pl
from scipy import sparse

from clickalign.model.ranker import query_term
from clickalign.pipeline.learn.documents import Texts, as_matrix
from clickalign.pipeline.learn.signals import Signals
from clickalign.text.stems import terms_of

# A logged query's own clicks stand against this many that its words alone would predict.
CLICKS_OF_WORDS = 2


@dataclass(frozen=True)
class Tables:
    """Every table has a `document` column."""

    texts: Texts
    phrases: pl.DataFrame
    """phrase, held_out, queries, evidence"""
    totals: pl.DataFrame
    """held_out, evidence"""
    remembered: pl.DataFrame
    """text, clicks, weight: the queries that the model keeps whole"""
    popularity: pl.Series
    language: str
    silenced: Collection[str]
    spellings: Mapping[str, str]

    def respelled(self, spellings: Mapping[str, str]) -> "Tables":
        return replace(self, spellings=spellings)

    @cached_property
    def _clicked(self) -> pl.DataFrame:
        """A word's row counts for its terms, and a pair's row for the pair that joins its words."""

        def terms(phrase: str) -> list[str]:
            words = [self.spellings.get(word, word).split(" ") for word in phrase.split(" ")]
            stems, pairs = zip(*(terms_of(each, self.language) for each in words), strict=True)
            return stems[0] + pairs[0] if len(words) == 1 else [f"{stems[0][-1]} {stems[1][0]}"]

        phrases = self.phrases["phrase"].unique()
        termed = pl.DataFrame([phrases, pl.Series("term", map(terms, phrases), pl.List(pl.String))])
        return self.phrases.join(termed.explode("term").unique(), "phrase")

    @cached_property
    def _memory(self) -> pl.DataFrame:
        return self.remembered.with_columns(term=pl.lit(query_term([])) + pl.col("text"))

    @cached_property
    def _terms(self) -> tuple[marisa_trie.Trie, pl.DataFrame]:
        distinct = pl.concat(rows["term"] for rows in (*self.texts, self._clicked, self._memory)).unique()
        trie = marisa_trie.Trie(distinct.to_list())
        return trie, pl.DataFrame([distinct, pl.Series("column", map(trie.key_id, distinct), pl.Int64)])

    def _matrix(self, rows: pl.DataFrame, value: pl.Expr) -> sparse.csr_array:
        return as_matrix(rows, value, self._terms[1], len(self.popularity))

    @cached_property
    def _catalog(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        return self._matrix(self.texts.name, pl.lit(1)), self._matrix(self.texts.whole.unique(), pl.lit(1))

    def signals(self, with_held_out: bool) -> Signals:
        seen, trie = ~pl.col("held_out") | with_held_out, self._terms[0]
        clicked, totals = self._clicked.filter(seen), self.totals.filter(seen)
        silenced = [stem for word in self.silenced for stem in terms_of([word], self.language)[0]]
        return Signals(
            trie,
            *self._catalog,
            queries=self._matrix(clicked, pl.col("queries")),
            evidence=self._matrix(clicked, pl.col("evidence")),
            document_evidence=np.bincount(
                totals["document"], totals["evidence"], len(self.popularity)
            ).astype(float),
            popularity=self.popularity.cast(pl.Float64).to_numpy(),
            silenced=[trie[stem] for stem in silenced if stem in trie],
        )

    def memory(self) -> sparse.csr_array:
        clicks = pl.col("clicks").sum().over("text")
        shares = self._memory.with_columns(share=pl.col("weight") * clicks / (clicks + CLICKS_OF_WORDS))
        return self._matrix(shares, pl.col("share"))
