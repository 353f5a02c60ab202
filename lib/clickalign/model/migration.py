"""A model of format 1, read as format 2. The two differ in their words, so each name gets its key anew."""

import re
from collections.abc import Iterator
from typing import Any

import marisa_trie
import numpy as np

from clickalign.model.files import Files, Read
from clickalign.model.lexicon import Form, Lexicon
from clickalign.model.meanings import arrays_by_key, numbers_in, trie_of
from clickalign.text.format1 import as_written
from clickalign.text.keys import key_text
from clickalign.text.speech import SIGNS
from clickalign.text.tokens import normalise
from clickalign.text.variants import variants

_SIGN_OR_NUMBERS = re.compile(r"[&+#]|\d\W+\d|[.-]\d|-(?!\w)")


def migrated_speech(speech: dict[str, Any]) -> dict[str, Any]:
    return {
        name: [*map(normalise, part)] if isinstance(part, list) else part for name, part in speech.items()
    }


def migrated_files(read: Read) -> Files:
    """The files that differ."""
    lexicon = _rekeyed(Lexicon.from_files(read))
    backwards = marisa_trie.Trie([key[::-1] for key in lexicon.keys])
    return lexicon.to_files() | {"links/backwards.marisa": backwards.tobytes()}


def _rekeyed(old: Lexicon) -> Lexicon:
    """A new key has the log's counts for the key that it comes from."""
    arrays, numbers = old.arrays, old.numbers | SIGNS
    old_key = np.repeat(np.arange(len(old.keys)), np.diff(arrays["first_meaning"]))
    key_texts, sizes = _by_number(old.keys)[old_key].tolist(), arrays["words"][old_key].tolist()
    kinds = dict(zip(_by_number(old.words), arrays["word_kind"].tolist(), strict=True))
    meanings, others = list(range(len(key_texts))), []
    for meaning, (text, *more) in _texts(old):
        key_texts[meaning], sizes[meaning] = key_text(text.split(" "), numbers), text.count(" ") + 1
        for word in " ".join([text, *more]).split(" "):
            kinds.setdefault(word, arrays["relation"].item(arrays["value"].item(meaning)))
        others += [(meaning, key_text(other.split(" "), numbers), other.count(" ") + 1) for other in more]
    taken = set(key_texts)
    for meaning, key, size in others:
        if key not in taken:
            meanings.append(meaning)
            key_texts.append(key)
            sizes.append(size)
    keys, chosen = trie_of(key_texts), np.array(meanings)
    spellings = {name: arrays[name][chosen] for name in ("value", "form", "spelling")}
    spellings |= {"key": numbers_in(keys, key_texts), "words": np.array(sizes, dtype=np.int8)}
    counts = {name: np.zeros(len(keys), dtype=arrays[name].dtype) for name in ("confirmed", "loose")}
    for name, count in counts.items():
        np.maximum.at(count, spellings["key"], arrays[name][old_key[chosen]])
    arrays = arrays | arrays_by_key(spellings, arrays) | counts
    words = trie_of(kinds)
    arrays["word_kind"] = np.array([kinds[word] for word in _by_number(words)], dtype=np.int16)
    ordinary = {normalise(word): count for word, count in old.ordinary.items()}
    return Lexicon(keys, old.strings, words, arrays, old.relations, numbers, ordinary)


def _texts(old: Lexicon) -> Iterator[tuple[int, list[str]]]:
    """Each meaning whose key may change, with its new text and then that text's variants."""
    name, spelling = old.arrays["name"][old.arrays["value"]], old.arrays["spelling"]
    strings = {number: old.strings.restore_key(number) for number in np.union1d(name, spelling).tolist()}
    affected = [number for number, text in strings.items() if _is_keyed_anew(text)]
    for meaning in np.flatnonzero(np.isin(name, affected) | np.isin(spelling, affected)).tolist():
        written = as_written(strings[spelling.item(meaning)], strings[name.item(meaning)])
        if text := normalise(written):
            whole = old.arrays["form"].item(meaning) == Form.FULL
            yield meaning, [text, *(variants(written, text, {}) if whole else [])]


def _is_keyed_anew(text: str) -> bool:
    if not text.isascii() or " and " in f" {text} ":
        return True
    return not text.replace(" ", "").isalpha() and bool(_SIGN_OR_NUMBERS.search(text))


def _by_number(trie: marisa_trie.Trie) -> np.ndarray:
    return np.array([*map(trie.restore_key, range(len(trie)))], dtype=object)
