"""The log's counts and the catalog's text, numbered alike, as the signals of a ranker."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import marisa_trie
import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from clickalign.model.meanings import numbers_in, trie_of
from clickalign.model.ranker import query_term
from clickalign.pipeline.learn.documents import Texts, as_matrix
from clickalign.pipeline.learn.signals import Signals
from clickalign.text.stems import terms_of

# A logged query's own clicks stand against this many that its words alone would predict.
CLICKS_OF_WORDS = 2
_WORD_TERMS = dict.fromkeys(["word", "first", "last", "all"], pl.String)


class _Numbered(NamedTuple):
    """Each term is a column, by its number in `terms`."""

    terms: marisa_trie.Trie
    is_pair: NDArray[np.bool_]
    in_name: sparse.csr_array
    has: sparse.csr_array
    clicked: pl.DataFrame
    remembered: pl.DataFrame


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

    def respelled(self, spellings: Mapping[str, str]) -> Tables:
        return replace(self, spellings=spellings)

    def _word_terms(self, word: str) -> tuple[str, str, str, str]:
        stems, pairs = terms_of(self.spellings.get(word, word).split(" "), self.language)
        return word, stems[0], stems[-1], "|".join({*stems, *pairs})

    def _phrase_terms(self) -> pl.DataFrame:
        """(phrase, term). A word counts for its terms, and a pair for the pair that joins its words."""
        word = pl.col("phrase").str.split_exact(" ", 1).struct.rename_fields(["word", "next"]).struct.unnest()
        phrases = self.phrases.select("phrase").unique().with_columns(word)
        words = pl.concat([phrases["word"], phrases["next"].drop_nulls()]).unique().to_list()
        terms = pl.DataFrame(list(map(self._word_terms, words)), _WORD_TERMS, orient="row")
        single = phrases.filter(pl.col("next").is_null()).join(terms, "word")
        pairs = phrases.join(terms.select("word", "last"), "word").join(
            terms.select("first", next="word"), "next"
        )
        return pl.concat(
            [
                single.select("phrase", term=pl.col("all").str.split("|")).explode("term"),
                pairs.select("phrase", term=pl.concat_str("last", "first", separator=" ")),
            ]
        )

    @cached_property
    def _numbered(self) -> _Numbered:
        typed = self._phrase_terms()
        whole = self.remembered.with_columns(term=pl.lit(query_term([])) + pl.col("text"))
        distinct = pl.concat([self.texts.terms, typed["term"], whole["term"]]).unique(maintain_order=True)
        trie = trie_of(listed := distinct.to_list())
        columns = numbers_in(trie, listed)
        is_pair = np.zeros(len(trie), dtype=bool)
        is_pair[columns] = distinct.str.contains(" ", literal=True).to_numpy()
        terms = pl.DataFrame({"term": distinct, "column": columns})
        in_name, has = (
            sparse.csr_array(
                (each.data, columns[each.indices], each.indptr), (each.shape[0], len(trie))
            ).sorted_indices()
            for each in (self.texts.in_name, self.texts.has)
        )
        clicked = self.phrases.join(typed.join(terms, "term").drop("term"), "phrase").drop("phrase")
        # Doubles add up the same only in the same order.
        return _Numbered(
            trie,
            is_pair,
            in_name,
            has,
            clicked.sort(clicked.columns),
            whole.join(terms, "term").sort("column", "document"),
        )

    def signals(self, with_held_out: bool) -> Signals:
        trie, is_pair, in_name, has, clicked, _ = self._numbered
        clicked, totals = (
            each.filter(~pl.col("held_out") | with_held_out) for each in (clicked, self.totals)
        )
        silenced = [stem for word in self.silenced for stem in terms_of([word], self.language)[0]]
        return Signals(
            trie,
            is_pair,
            in_name,
            has,
            queries=as_matrix(clicked, pl.col("queries"), has.shape),
            evidence=as_matrix(clicked, pl.col("evidence"), has.shape),
            document_evidence=np.bincount(
                totals["document"], totals["evidence"], len(self.popularity)
            ).astype(float),
            popularity=self.popularity.cast(pl.Float64).to_numpy(),
            silenced=[trie[stem] for stem in silenced if stem in trie],
        )

    def memory(self) -> sparse.csr_array:
        clicks = pl.col("clicks").sum().over("text")
        share = pl.col("weight") * clicks / (clicks + CLICKS_OF_WORDS)
        return as_matrix(self._numbered.remembered, share, self._numbered.has.shape)
