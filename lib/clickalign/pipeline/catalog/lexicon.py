"""The gazetteer compiled into the lexicon that training and serving share."""

from collections.abc import Iterable, Iterator
from itertools import count, repeat

import marisa_trie
import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from clickalign.config.domain import Domain
from clickalign.model.files import Arrays
from clickalign.model.lexicon import Form, Lexicon
from clickalign.model.meanings import arrays_by_key, numbers_in, rank_within, trie_of
from clickalign.pipeline.catalog.forms import Inflector, Name, Shortener, without_article
from clickalign.text.keys import key_text
from clickalign.text.speech import Speech
from clickalign.text.tokens import words_of
from clickalign.text.variants import variants

# The model holds the most popular names only, which bounds the driver's memory and the parser's.
MAX_NAMES = 2_000_000
# Only a relation's best-known values go by a part of their name.
SHORTENED_RANK = 8_000

Spelling = tuple[int, str, Form, str]
"""A row of the gazetteer, a text for it, that text's form, and its key."""


def compile_lexicon(gazetteer: pa.Table, domain: Domain, speech: Speech) -> Lexicon:
    """Two columns are optional. `learned` marks names from clicks, and `code` such as SKUs: neither is shortened."""
    relations = [domain.center.name, *domain.relations]
    rows = _numbered(pl.DataFrame(gazetteer), relations)
    values = rows.unique("number", keep="first", maintain_order=True)
    listed = rows.filter(~pl.col("learned"))
    names = list(map(Name._make, listed.select(Name._fields).iter_rows()))
    popular = rank_within(values["kind"].to_numpy())[listed["number"].to_numpy()] < SHORTENED_RANK
    popular &= ~listed["code"].to_numpy()
    learned = rows["text"][len(names) :].to_list()
    row, texts, forms, key_texts = zip(*_spellings(names, popular, learned, domain, speech), strict=True)

    keys = trie_of(key_texts)
    shown, entities = values["name"].to_list(), values["entity"].drop_nulls().to_list()
    strings = trie_of([*texts, *shown, *entities])
    arrays: Arrays = {
        "relation": values["kind"].to_numpy(),
        "name": numbers_in(strings, shown),
        "entity": np.full(len(values), -1, dtype=np.int32),
        "weight": values["weight"].cast(pl.Float32).to_numpy(),
        "confirmed": np.zeros(len(keys), dtype=np.int32),
        "loose": np.zeros(len(keys), dtype=np.int32),
    }
    arrays["entity"][values["entity"].is_not_null().to_numpy()] = numbers_in(strings, entities)
    spellings: Arrays = {
        "key": numbers_in(keys, key_texts),
        "value": rows["number"].to_numpy()[list(row)],
        "form": np.array(forms, dtype=np.int8),
        "spelling": numbers_in(strings, texts),
        "words": np.array([text.count(" ") + 1 for text in texts], dtype=np.int8),
    }
    arrays["codes"] = spellings["spelling"][rows["code"].to_numpy()[list(row)]]
    arrays |= arrays_by_key(spellings, arrays)
    words, arrays["word_kind"] = _word_kinds(listed.filter(~pl.col("code")), relations)
    return Lexicon(keys, strings, words, arrays, relations, speech.written_forms, {})


def _numbered(gazetteer: pl.DataFrame, relations: list[str]) -> pl.DataFrame:
    """The catalog's rows, best known first, then the learned ones; each with its value's and relation's number."""
    flags = {
        name: pl.col(name).fill_null(False) if name in gazetteer.columns else pl.lit(False)
        for name in ("learned", "code")
    }
    rows = gazetteer.with_columns(**flags).sort("learned", -pl.col("weight"), "relation", "value", "text")
    first_row = pl.col("index").min().over("relation", "value")
    return rows.with_row_index().with_columns(
        number=(first_row.rank("dense") - 1).cast(pl.Int32),
        kind=pl.col("relation").cast(pl.Enum(relations)).to_physical().cast(pl.Int16),
    )


def _word_kinds(names: pl.DataFrame, relations: list[str]) -> tuple[marisa_trie.Trie, NDArray[np.int16]]:
    """Kinds are the relations, then a grouped name's early words (given names) and its last (surnames)."""
    surname = pl.col("index").is_last_distinct().cast(pl.Int16)
    uses = names.select("index", "grouped", "kind", word=pl.col("text").str.split(" ")).explode("word")
    uses = uses.select("word", kind=pl.when("grouped").then(len(relations) + surname).otherwise("kind"))
    counts = uses.group_by("word", "kind").len()
    typicality = pl.col("len") / pl.col("len").sum().over("kind").sqrt()
    typical = counts.sort(typicality, "kind", "word").unique("word", keep="last", maintain_order=True)
    words = trie_of(typical["word"].to_list())
    kinds = np.zeros(len(words), dtype=np.int16)
    kinds[numbers_in(words, typical["word"].to_list())] = typical["kind"].to_numpy()
    return words, kinds


def _spellings(
    names: list[Name], popular: NDArray[np.bool_], learned: list[str], domain: Domain, speech: Speech
) -> list[Spelling]:
    """`never_match` overrules every spelling, and an alias overrules a learned name."""
    numbers = speech.written_forms

    def keyed(texts: Iterable[tuple[int, str, Form]]) -> list[Spelling]:
        return [(row, text, form, key_text(text.split(" "), numbers)) for row, text, form in texts]

    full = keyed(zip(count(), [name.text for name in names], repeat(Form.FULL)))
    taken = {(names[row].relation, key) for row, _, _, key in full}
    # Another way to spell a whole name gives way to a value that is spelled so in the catalog.
    derived = [
        (row, text, form, key)
        for row, text, form, key in keyed(_derived(names, popular, domain, speech))
        if form != Form.FULL or (names[row].relation, key) not in taken
    ]
    aliases = {key_text(words_of(alias), numbers) for more in domain.aliases.values() for alias in more}
    clicked = keyed(zip(count(len(names)), learned, repeat(Form.LEARNED)))
    refused = {key_text(words_of(text), numbers) for text in domain.never_match}
    return _without(refused, full + derived + _without(aliases, clicked))


def _without(keys: set[str], spellings: list[Spelling]) -> list[Spelling]:
    return [spelling for spelling in spellings if spelling[-1] not in keys] if keys else spellings


def _derived(
    names: list[Name], popular: NDArray[np.bool_], domain: Domain, speech: Speech
) -> Iterator[tuple[int, str, Form]]:
    dates = {name for name, relation in domain.relations.items() if relation.kind == "date"}
    shortener = Shortener([names[row] for row in np.flatnonzero(popular)], speech, domain.center.name, dates)
    inflector = Inflector(names, speech, {domain.center.name, *dates})
    for row, (name, well_known) in enumerate(zip(names, popular.tolist(), strict=True)):
        whole = variants(name.spelling, name.text, speech.digraphs)
        if inflector.inflects(name):
            whole += [inflected for text in (name.text, *whole) for inflected in inflector.forms(name, text)]
        if not (whole or well_known or without_article(name.text, speech)):
            continue
        forms = [*zip(whole, repeat(Form.FULL)), *(shortener.forms(name) if well_known else ())]
        for text, form in [(name.text, Form.FULL), *forms]:
            if bare := without_article(text, speech):
                forms.append((bare, max(form, Form.NO_ARTICLE)))
        for text, form in forms:
            if form == Form.FULL and speech.plain_words.issuperset(text.split(" ")):
                # AT&T without its sign is two stop words, and a name only when they are joined.
                text = text.replace(" ", "")
            if not speech.plain_words.issuperset(text.split(" ")):
                yield row, text, form
