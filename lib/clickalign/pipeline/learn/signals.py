"""The signals by which a term speaks for a document. A ranker is their weighted sum."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import marisa_trie
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from clickalign.model.ranker import Ranker

Vector = NDArray[np.float64]
SATURATION, LENGTH_SHARE = 1.2, 0.75
# Before any click, a word is taken to be in the wanted document with this chance, worth this many queries.
NECESSITY, NECESSITY_QUERIES = 0.75, 2
CLICK_TRUST = 0.3
EXPANSIONS, MIN_EXPANSION_SHARE, MIN_EXPANSION_LIFT, MIN_EXPANSION_QUERIES = 5, 0.3, 4, 1.5
# Expansions, the best evidenced first, add at most this many postings for each of the catalog's own.
EXPANSION_POSTINGS = 3
# A word that stands beside another in this share of its queries goes with it, and does not replace it.
COLLOCATION = 0.3
# Each word meets thousands of others in its clicked documents, so all at once would take gigabytes.
TERMS_AT_ONCE = 2_000

DEFAULT_WEIGHTS = {
    "name": 0.3,
    "word": 0.5,
    "rare word": 0.3,
    "needed word": 0.5,
    "needed rare word": 0.4,
    "word pair": 0.3,
    "clicked word": 0.1,
    "synonym": 0.4,
    "clicks": 0.3,
    "popularity": 0.1,
    "short name": 0.5,
}
"""For a log too small to fit them on."""


@dataclass(frozen=True)
class Signals:
    """The matrices are document by term."""

    terms: marisa_trie.Trie
    is_pair: NDArray[np.bool_]
    in_name: sparse.csr_array
    """How often the document's name has the term."""
    has: sparse.csr_array
    queries: sparse.csr_array
    """The queries with the term that clicked the document, each by its share of clicks."""
    evidence: sparse.csr_array
    document_evidence: Vector
    popularity: Vector
    silenced: list[int]
    """Terms for which the config allows no synonym."""

    @cached_property
    def uses(self) -> Vector:
        return self.queries.sum(axis=0)

    @cached_property
    def found(self) -> Vector:
        """For each term, the queries whose clicked document has it."""
        return self.queries.multiply(self.has).sum(axis=0)

    @cached_property
    def frequency(self) -> Vector:
        """For each term, the share of the documents that have it, or of the clicks on those if that is more."""
        clicked = self.document_evidence @ self.has / max(self.document_evidence.sum(), 1)
        return np.maximum(self.has.mean(axis=0), clicked)

    @cached_property
    def _words(self) -> sparse.csr_array:
        return _scaled(self.has, ~self.is_pair)

    def _replacements(self, terms: NDArray[np.intp]) -> Iterator[tuple[int, list[tuple[float, int]]]]:
        """For each term: the words that its clicked documents have where they lack it, by their shares."""
        absent = sparse.csr_array((self.queries - self.queries.multiply(self.has)).T)
        least = np.maximum(MIN_EXPANSION_SHARE, MIN_EXPANSION_LIFT * self.frequency)
        for some in np.array_split(terms, 1 + len(terms) // TERMS_AT_ONCE):
            counts = absent[some] @ self._words
            for term, start, stop in zip(some.tolist(), counts.indptr, counts.indptr[1:], strict=False):
                others = counts.indices[start:stop]
                shares = counts.data[start:stop] / (self.uses[term] - self.found[term] + 1)
                fit = shares >= least[others]
                yield (
                    term,
                    sorted(
                        zip(shares[fit].round(6).tolist(), others[fit].tolist(), strict=True), reverse=True
                    ),
                )

    @cached_property
    def expansions(self) -> sparse.csr_array:
        """Term by term: the catalog's words that stand in for a query's word, with their shares."""
        lacking, cells = self.uses - self.found, list[tuple[float, int, int]]()
        wanted = np.flatnonzero((lacking >= MIN_EXPANSION_QUERIES) & ~self.is_pair)
        for term, best in self._replacements(np.setdiff1d(wanted, self.silenced).astype(np.intp)):
            cells += islice(
                ((s, term, other) for s, other in best if not self._collocate(term, other)), EXPANSIONS
            )
        cells.sort(key=lambda cell: (-cell[0] * lacking[cell[1]], cell))
        holding = np.bincount(self.has.indices, minlength=len(self.terms))
        room = np.cumsum([holding[other] for _, _, other in cells]) <= EXPANSION_POSTINGS * self.has.nnz
        values, rows, columns = np.array(cells).reshape(-1, 3)[room].T
        return sparse.csr_array((values, (rows.astype(int), columns.astype(int))), (len(self.terms),) * 2)

    def _collocate(self, term: int, other: int) -> bool:
        first, second = self.terms.restore_key(term), self.terms.restore_key(other)
        pairs = [self.terms.get(pair) for pair in (f"{first} {second}", f"{second} {first}")]
        return bool(
            sum(self.uses[pair] for pair in pairs if pair is not None) >= COLLOCATION * self.uses[term]
        )

    def by_term(self) -> Iterator[tuple[str, sparse.csr_array]]:
        """One at a time, since each is about as large as the catalog's text."""
        necessity = (self.found + NECESSITY * NECESSITY_QUERIES) / (self.uses + NECESSITY_QUERIES)
        words, rarity = self._words, _idf(self.has)
        rare_words = _scaled(words, rarity)
        yield "name", self._bm25()
        yield "word", words
        yield "rare word", rare_words
        yield "needed word", _scaled(words, -np.log1p(-np.minimum(necessity, 0.999)))
        yield "needed rare word", _scaled(rare_words, necessity)
        yield "word pair", _scaled(self.has, self.is_pair)
        yield "clicked word", self._click_lift()
        yield "synonym", _scaled(rare_words @ self.expansions.T, 1 - necessity)

    @cached_property
    def by_document(self) -> dict[str, Vector]:
        return {
            "clicks": np.log1p(self.document_evidence),
            "popularity": np.log(self.popularity),
            "short name": -np.log1p(self.in_name.sum(axis=1)),
        }

    def _bm25(self) -> sparse.csr_array:
        cells, lengths = self.in_name.tocoo(), self.in_name.sum(axis=1)
        damping = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * lengths[cells.row] / max(lengths.mean(), 1))
        scores = _idf(self.in_name)[cells.col] * cells.data * (SATURATION + 1) / (cells.data + damping)
        return sparse.csr_array((scores, cells.coords), cells.shape)

    def _click_lift(self) -> sparse.csr_array:
        """How much likelier the document is clicked after the term than at all."""
        cells, overall = self.evidence.tocoo(), self.document_evidence + 1
        share = cells.data / (self.evidence.sum(axis=0)[cells.col] + 1)
        lift = share / (overall[cells.row] / overall.sum())
        return sparse.csr_array((np.log1p(CLICK_TRUST * lift), cells.coords), cells.shape)

    def ranker(
        self, weights: Mapping[str, float], language: str, memory: sparse.csr_array | None = None
    ) -> Ranker:
        """`memory` has the logged queries' own shares, under their terms."""
        weighted = (weights[name] * matrix for name, matrix in self.by_term() if weights[name])
        postings = sparse.csc_array(
            sum(weighted, sparse.csr_array(self.has.shape) if memory is None else memory)
        )
        prior = sum(weights[name] * vector for name, vector in self.by_document.items())
        arrays = {
            "first_posting": postings.indptr.astype(np.int64),
            "document": postings.indices.astype(np.int32),
            "impact": postings.data.astype(np.float32),
            "prior": np.asarray(prior, dtype=np.float32),
        }
        return Ranker(self.terms, arrays, language)


def _idf(counts: sparse.csr_array) -> Vector:
    holding = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.log1p((counts.shape[0] - holding + 0.5) / (holding + 0.5))


def _scaled(matrix: sparse.csr_array, by_term: NDArray[np.generic]) -> sparse.csr_array:
    scaled = matrix.copy()
    scaled.data *= by_term.astype(float)[scaled.indices]
    scaled.eliminate_zeros()
    return scaled
