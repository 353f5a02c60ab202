"""The gazetteer compiled into the lexicon that training and serving share."""

from collections import Counter
from typing import Any

import marisa_trie
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from clickalign.config.domain import Domain
from clickalign.model.files import Arrays
from clickalign.model.lexicon import SENSES_PER_KEY, Form, Lexicon
from clickalign.pipeline.catalog.forms import Name, Shortener, without_article
from clickalign.text.speech import Speech, written
from clickalign.text.tokens import normalise

# The model holds the most popular names only, which bounds the driver's memory and the parser's.
MAX_NAMES = 2_000_000
# Only a relation's best-known values go by a part of their name.
SHORTENED_RANK = 8_000
FORM_WEIGHTS = np.array([1, 0.5, 0.1, 0.5])
# A name that a central entity shares with a keyword or the like mostly means the entity.
CENTER_ODDS = 3
SHARE_BOUNDS = (0.15, 0.4, 0.75)
RANK_BOUNDS = (100, 500, 2_500, 12_000)
SMALLEST_SHARE = 0.02


def compile_lexicon(gazetteer: pa.Table, domain: Domain, speech: Speech) -> Lexicon:
    order = [("weight", "descending"), *[(name, "ascending") for name in ("relation", "value", "text")]]
    gazetteer = gazetteer.sort_by(order)
    column = {name: gazetteer[name].to_numpy().tolist() for name in gazetteer.column_names}
    relations = [domain.center.name, *domain.relations]
    numbered: dict[tuple[str, str], int] = {}
    value_of_row = np.array(
        [numbered.setdefault(v, len(numbered)) for v in zip(column["relation"], column["value"], strict=True)]
    )
    row_of_value = np.unique(value_of_row, return_index=True)[1]
    relation = np.array([relations.index(name) for name, _ in numbered], dtype=np.int16)
    rank = _rank_within(relation)

    names = list(map(Name, *(column[field] for field in Name._fields)))
    spellings = _spellings(names, rank[value_of_row] < SHORTENED_RANK, domain, speech)
    rows, texts, forms = zip(*spellings, strict=True)
    key_texts = ["".join(written(text.split(), speech.numbers)) for text in texts]
    keys = marisa_trie.Trie(key_texts)
    strings = marisa_trie.Trie([*texts, *column["name"], *filter(None, column["entity"])])

    def in_strings(wanted: Any) -> NDArray[np.int32]:
        return np.array([-1 if text is None else strings[text] for text in wanted], dtype=np.int32)

    arrays: Arrays = {
        "relation": relation,
        "name": in_strings(column["name"][row] for row in row_of_value),
        "entity": in_strings(column["entity"][row] for row in row_of_value),
        "weight": np.array(column["weight"], dtype=np.float32)[row_of_value],
        "confirmed": np.zeros(len(keys), dtype=np.int32),
        "loose": np.zeros(len(keys), dtype=np.int32),
    }
    meanings: Arrays = {
        "key": np.array([keys[text] for text in key_texts]),
        "value": value_of_row[list(rows)].astype(np.int32),
        "form": np.array(forms, dtype=np.int8),
        "spelling": in_strings(texts),
        "words": np.array([text.count(" ") + 1 for text in texts], dtype=np.int8),
    }
    arrays |= _by_key(meanings, arrays["weight"] * np.where(relation == 0, CENTER_ODDS, 1))
    words, arrays["word_kind"] = _word_kinds(names, relations)
    return Lexicon(keys, strings, words, arrays | _signatures(arrays, rank), relations, speech.numbers, {})


def _word_kinds(names: list[Name], relations: list[str]) -> tuple[marisa_trie.Trie, NDArray[np.int16]]:
    """Kinds are the relations, then a grouped name's early words (given names) and its last (surnames)."""
    counts: Counter[tuple[str, int]] = Counter()
    for name in names:
        *early, last = name.text.split(" ")
        kind = len(relations) if name.grouped else relations.index(name.relation)
        counts.update([*[(word, kind) for word in early], (last, kind + name.grouped)])
    sizes = np.sqrt(np.bincount([kind for _, kind in counts], list(counts.values()))).tolist()
    typical = dict(sorted(counts, key=lambda pair: (counts[pair] / sizes[pair[1]], pair[1])))
    words = marisa_trie.Trie(typical)
    kinds = np.zeros(len(words), dtype=np.int16)
    kinds[[words[word] for word in typical]] = list(typical.values())
    return words, kinds


def _spellings(
    names: list[Name], popular: NDArray[np.bool_], domain: Domain, speech: Speech
) -> list[tuple[int, str, Form]]:
    dates = {name for name, relation in domain.relations.items() if relation.kind == "date"}
    shortener = Shortener([names[row] for row in np.flatnonzero(popular)], speech, domain.center.name, dates)
    refused, plain = {normalise(text) for text in domain.never_match}, speech.plain_words
    spellings = [(row, name.text, Form.FULL) for row, name in enumerate(names)]
    more = [(row, *form) for row in np.flatnonzero(popular).tolist() for form in shortener.forms(names[row])]
    for row, text, form in spellings + more:
        if bare := without_article(text, speech):
            more.append((row, bare, max(form, Form.NO_ARTICLE)))
    return spellings + [s for s in more if s[1] not in refused and not plain.issuperset(s[1].split())]


def _rank_within(groups: NDArray[Any]) -> NDArray[np.int64]:
    """How many earlier items are in each item's group."""
    order = np.argsort(groups, kind="stable")
    rank = np.empty(len(groups), dtype=np.int64)
    rank[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return rank


def _by_key(meanings: Arrays, weights: NDArray[np.float32]) -> Arrays:
    key, value = meanings["key"], meanings["value"]
    weight = weights[value] * FORM_WEIGHTS[meanings["form"]]
    order = np.lexsort((value, -weight, key))
    order = order[np.sort(np.unique(key[order] * len(weights) + value[order], return_index=True)[1])]
    key, weight = key[order], weight[order]
    first_meaning = np.searchsorted(key, np.arange(key[-1] + 2)).astype(np.int32)
    return {name: meanings[name][order] for name in ("value", "form", "spelling")} | {
        "first_meaning": first_meaning,
        "words": meanings["words"][order][first_meaning[:-1]],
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
    place = _rank_within(key[best])
    kept = (place == 0) | ((place < SENSES_PER_KEY) & (share >= SMALLEST_SHARE))
    steps = [np.searchsorted(SHARE_BOUNDS, share), np.searchsorted(RANK_BOUNDS, rank[arrays["value"][best]])]
    senses = np.full((len(arrays["words"]), SENSES_PER_KEY, 4), -1, dtype=np.int16)
    senses[key[best][kept], place[kept]] = np.column_stack([relation[best], arrays["form"][best], *steps])[
        kept
    ]
    as_bytes = senses.reshape(len(senses), -1).view(f"V{senses[0].nbytes}").ravel()
    _, first, signature = np.unique(as_bytes, return_index=True, return_inverse=True)
    return {"senses": senses[first], "signature": signature.astype(np.int32)}
