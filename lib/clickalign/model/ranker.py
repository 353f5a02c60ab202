"""Which documents a query's words lead to, by the catalog's text and by the clicks."""

from collections.abc import Sequence

import marisa_trie
import numpy as np
from numpy.typing import NDArray

from clickalign.model.documents import Mask
from clickalign.model.files import Arrays, Files, Read, dump_arrays, load_arrays
from clickalign.model.memo import Memo
from clickalign.text.stems import terms_of

# A document this far below the best, in log-odds, has no chance worth stating.
DEPTH = 7.0
# A term in one of this many documents is added as a whole vector, which is quicker than by its postings.
COMMON_TERM, CACHED_IMPACTS = 20, 10_000_000
Ranked = list[tuple[int, float]]


def query_term(words: Sequence[str]) -> str:
    """The term under which the clicks of a logged query are kept."""
    return "=" + " ".join(words)


def scaled_terms(words: Sequence[str], language: str) -> tuple[list[str], float]:
    """A query's distinct terms, and the factor on their impacts: in a long query each word counts for less."""
    stems, pairs = terms_of(words, language)
    return list(dict.fromkeys(stems + pairs)), max(len(set(stems)), 1) ** -0.5


class Ranker:
    """An inverted index whose impacts add up to log-odds.

    `first_posting` (by term, one more at the end) points into `document` and `impact`. `prior` is by document.
    Under a `query_term`, an impact is the document's share of that query's clicks.
    """

    def __init__(self, terms: marisa_trie.Trie, arrays: Arrays, language: str) -> None:
        self.terms, self.arrays, self.language = terms, arrays, language
        self._impacts = Memo(self._spread, CACHED_IMPACTS // len(arrays["prior"]))

    def _spread(self, term: str) -> NDArray[np.float32]:
        impacts, postings = np.zeros_like(self.arrays["prior"]), self.postings(term)
        impacts[self.arrays["document"][postings]] = self.arrays["impact"][postings]
        return impacts

    def postings(self, term: str) -> slice:
        number, bounds = self.terms.get(term), self.arrays["first_posting"]
        return slice(0, 0) if number is None else slice(bounds.item(number), bounds.item(number + 1))

    def spread_of(self, term: str) -> float:
        """The share of the documents that the term leads to."""
        postings = self.postings(term)
        return (postings.stop - postings.start) / len(self.arrays["prior"])

    def best(
        self, words: Sequence[str], most: int, allowed: Mask | None = None, depth: float = DEPTH
    ) -> Ranked:
        """Documents with their log-odds against the first."""
        terms, scale = scaled_terms(words, self.language)
        document, impact = self.arrays["document"], self.arrays["impact"]
        scores = self.arrays["prior"] * (1 / scale)
        for term in terms:
            postings = self.postings(term)
            if (size := postings.stop - postings.start) * COMMON_TERM > len(scores):
                scores += self._impacts[term]
            elif size:
                np.add.at(scores, document[postings], impact[postings])
        if allowed is not None:
            scores[~allowed] = -np.inf
        top = scores.max()
        near = (scores > top - depth / scale).nonzero()[0]
        scores = scores[near]
        if len(near) > most:
            # Finding the lowest score that counts is far quicker than `argpartition` among many equal scores.
            chosen = (scores >= np.partition(scores, -most)[-most]).nonzero()[0]
            near, scores = near[chosen], scores[chosen]
        order = (top - scores).argsort(kind="stable")[:most]
        return list(zip(near[order].tolist(), ((scores[order] - top) * scale).tolist(), strict=True))

    def clicked(self, words: Sequence[str]) -> dict[int, float]:
        """Where this very query's clicks went. The shares leave room for other documents, the more the fewer."""
        postings = self.postings(query_term(words))
        if postings.stop == postings.start:
            return {}
        documents, shares = self.arrays["document"][postings], self.arrays["impact"][postings]
        return dict(zip(documents.tolist(), shares.tolist(), strict=True))

    def to_files(self, name: str) -> Files:
        return {
            f"{name}/terms.marisa": self.terms.tobytes(),
            f"{name}/postings.npz": dump_arrays(self.arrays),
        }

    @staticmethod
    def from_files(read: Read, name: str, language: str) -> Ranker:
        terms = marisa_trie.Trie().frombytes(read(f"{name}/terms.marisa"))
        return Ranker(terms, load_arrays(read(f"{name}/postings.npz")), language)
