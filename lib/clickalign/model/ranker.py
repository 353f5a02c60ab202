"""Which documents a query's words lead to, by the catalog's text and by the clicks."""

from collections.abc import Sequence

import marisa_trie
import numpy as np

from clickalign.model.documents import Mask
from clickalign.model.files import Arrays, Files, Read, dump_arrays, load_arrays
from clickalign.text.stems import terms_of

# A document this far below the best, in log-odds, has no chance worth stating.
DEPTH = 7.0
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

    def postings(self, term: str) -> slice:
        number, bounds = self.terms.get(term), self.arrays["first_posting"]
        return slice(0, 0) if number is None else slice(bounds.item(number), bounds.item(number + 1))

    def best(
        self, words: Sequence[str], most: int, allowed: Mask | None = None, depth: float = DEPTH
    ) -> Ranked:
        """Documents with their log-odds against the first."""
        terms, scale = scaled_terms(words, self.language)
        document, impact = self.arrays["document"], self.arrays["impact"]
        scores = self.arrays["prior"] / np.float32(scale)
        for term in terms:
            postings = self.postings(term)
            if postings.stop > postings.start:
                np.add.at(scores, document[postings], impact[postings])
        if allowed is not None:
            scores[~allowed] = -np.inf
        top = scores.max()
        near = (scores > top - depth / scale).nonzero()[0]
        if len(near) > most:
            near = near[scores[near].argpartition(-most)[-most:]]
        ranked = sorted(zip(((top - scores[near]) * scale).tolist(), near.tolist(), strict=True))
        return [(number, -gap) for gap, number in ranked]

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
    def from_files(read: Read, name: str, language: str) -> "Ranker":
        terms = marisa_trie.Trie().frombytes(read(f"{name}/terms.marisa"))
        return Ranker(terms, load_arrays(read(f"{name}/postings.npz")), language)
