"""The lexicon's arrays, worked out from a list of spellings and the values that they stand for."""

from collections.abc import Iterable, Sequence
from typing import Any

import marisa_trie
import numpy as np
from numpy.typing import NDArray

from clickalign.model.files import Arrays
from clickalign.model.lexicon import SENSES_PER_KEY, Form

FORM_WEIGHTS = np.array([1, 0.5, 0.1, 0.5, 1])
# What is left of a shortened name's weight once clicks have said what the same words mean.
OUTVOTED = 0.01
# A name that a central entity shares with a keyword or the like mostly means the entity.
CENTER_ODDS = 3
SHARE_BOUNDS = (0.15, 0.4, 0.75)
RANK_BOUNDS = (100, 500, 2_500, 12_000)
SMALLEST_SHARE = 0.02


def trie_of(texts: Iterable[str]) -> marisa_trie.Trie:
    """A third larger than marisa's default, and nearly twice as quick to build and to read."""
    return marisa_trie.Trie(texts, num_tries=1, order=marisa_trie.LABEL_ORDER)


def numbers_in(trie: marisa_trie.Trie, texts: Sequence[str]) -> NDArray[np.int32]:
    return np.fromiter(map(trie.key_id, texts), np.int32, len(texts))


def arrays_by_key(spellings: Arrays, values: Arrays) -> Arrays:
    """`spellings` has key, value, form, spelling and words. `values` has relation and weight, best known first."""
    arrays = _by_key(spellings, values["weight"] * np.where(values["relation"] == 0, CENTER_ODDS, 1))
    return arrays | _signatures(values | arrays, rank_within(values["relation"]))


def rank_within(groups: NDArray[Any]) -> NDArray[np.int64]:
    """How many earlier items are in each item's group."""
    order = np.argsort(groups, kind="stable")
    rank = np.empty(len(groups), dtype=np.int64)
    rank[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return rank


def _by_key(spellings: Arrays, weights: NDArray[np.float32]) -> Arrays:
    key, value, form = spellings["key"].astype(np.int64), spellings["value"], spellings["form"]
    outvoted = np.isin(key, key[form == Form.LEARNED]) & np.isin(form, [Form.SURNAME, Form.PART])
    weight = weights[value] * FORM_WEIGHTS[form] * np.where(outvoted, OUTVOTED, 1)
    order = np.lexsort((form, value, -weight, key))
    order = order[np.sort(np.unique(key[order] * len(weights) + value[order], return_index=True)[1])]
    key, weight = key[order], weight[order]
    first_meaning = np.searchsorted(key, np.arange(key[-1] + 2)).astype(np.int32)
    return {name: spellings[name][order] for name in ("value", "form", "spelling")} | {
        "first_meaning": first_meaning,
        "words": spellings["words"][order][first_meaning[:-1]],
        "share": (weight / np.bincount(key, weight)[key]).astype(np.float32),
    }


def _signatures(arrays: Arrays, rank: NDArray[np.int64]) -> Arrays:
    """Keys with the same senses share a signature, so the tagger makes their features once."""
    key = np.repeat(np.arange(len(arrays["words"])), np.diff(arrays["first_meaning"]))
    relation = arrays["relation"][arrays["value"]]
    _, best, sense = np.unique(key * 2**16 + relation, return_index=True, return_inverse=True)
    share = np.bincount(sense, arrays["share"])
    order = np.lexsort((-share, key[best]))
    best, share = best[order], share[order]
    place = rank_within(key[best])
    kept = (place == 0) | ((place < SENSES_PER_KEY) & (share >= SMALLEST_SHARE))
    steps = [np.searchsorted(SHARE_BOUNDS, share), np.searchsorted(RANK_BOUNDS, rank[arrays["value"][best]])]
    senses = np.full((len(arrays["words"]), SENSES_PER_KEY, 4), -1, dtype=np.int16)
    senses[key[best][kept], place[kept]] = np.column_stack([relation[best], arrays["form"][best], *steps])[
        kept
    ]
    as_bytes = senses.reshape(len(senses), -1).view(f"V{senses[0].nbytes}").ravel()
    _, first, signature = np.unique(as_bytes, return_index=True, return_inverse=True)
    return {"senses": senses[first], "signature": signature.astype(np.int32)}
