"""Aligning one bucket of entities: their queries, against the lists that they read."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from clickalign.pipeline.align.arrays import (
    Flags,
    Numbers,
    as_lists,
    bounds_of,
    codes,
    first_seen,
    is_in,
    join,
    look_up,
    numbers,
    ranges,
    whole,
)
from clickalign.pipeline.align.matching import Spans, Vocabulary, could_match, find_names
from clickalign.pipeline.align.words import Texts, number_words

MATCH = pa.struct(
    [
        ("first", pa.int32()),
        ("last", pa.int32()),
        ("name", pa.string()),
        ("score", pa.float32()),
        ("relation", pa.string()),
        ("value", pa.string()),
        ("roles", pa.string()),
    ]
)
PAIR = pa.schema(
    [*[(name, pa.string()) for name in ("text", "entity", "url", "source")], ("weight", pa.float64())]
)
ALIGNED = pa.schema([*PAIR, ("partial", pa.bool_()), ("matches", pa.list_(MATCH))])


class Related(NamedTuple):
    """Each name of each list, once for every reader of the list, as positions among all names and readers."""

    listed: Numbers
    reader: Numbers
    entity: Numbers
    direct: Flags
    """The reader's page shows the name."""

    def take(self, chosen: Flags) -> "Related":
        rows = np.flatnonzero(chosen)
        return Related._make(column[rows] for column in self)


def align_bucket(pairs: pa.Table, lists: pa.Table, plain_words: frozenset[str], min_score: float) -> pa.Table:
    """Each (query, entity) row with its matches.

    A span that names several properties has a match for each, from word `first` up to word `last`. `partial`
    says that an unmatched word belongs to one of the page's own values: a half-matched name.
    """
    center, names_of, readers_of = (whole(lists[name]) for name in ("center", "names", "readers"))
    listed, readers = names_of.flatten(), readers_of.flatten()
    entity, entities = codes(whole(pairs["entity"]))
    spelling, spellings = codes(listed.field("text"))
    texts, words = number_words(pa.concat_arrays([*pairs["text"].chunks, spellings]))
    (queries, spelled), vocabulary = texts.parted(entity), Vocabulary.of(words, plain_words)

    related = _related(center, names_of, readers_of, entities)
    wanted, distant = related.direct.copy(), np.flatnonzero(~related.direct)
    said = spelling[related.listed]
    wanted[distant] = could_match(queries, spelled, vocabulary, related.entity[distant], said[distant])
    # "It" and "Up" count only in queries that clicked their own page.
    all_plain = np.logical_and.reduceat(vocabulary.plain[spelled.word], spelled.bounds[:-1])
    plain = np.flatnonzero(all_plain[said] & wanted)
    wanted[plain] = (
        look_up(listed.field("value").take(related.listed[plain]), entities) == related.entity[plain]
    )
    related = related.take(wanted)
    name_of, keys = codes(related.entity * len(spellings) + spelling[related.listed])
    names = spelled.take(keys % len(spellings), keys // len(spellings))
    spans = find_names(queries, names, vocabulary, min_score)

    direct = np.zeros(len(keys), dtype=bool)
    direct[name_of[related.direct]] = True
    partial = _half_matched(queries, names, direct, spans, vocabulary)

    matched = np.flatnonzero(np.isin(name_of, spans.name, kind="table"))
    meanings = [
        *(listed.field(field).take(related.listed[matched]) for field in ("text", "relation", "value")),
        readers.field("roles").take(related.reader[matched]),
    ]
    matches = _matches(queries, spans, name_of[matched], meanings)
    return pa.table([*pairs.columns, pa.array(partial), matches], schema=ALIGNED)


def _related(
    center: pa.Array, names_of: pa.ListArray, readers_of: pa.ListArray, entities: pa.Array
) -> Related:
    """Entities go by their place in `entities`. Readers that are not among them belong to other buckets."""
    reading = look_up(readers_of.flatten().field("entity"), entities)
    reader = np.flatnonzero(reading >= 0)
    read = numbers(readers_of.value_parent_indices())[reader]
    reads_own_list = look_up(center, entities)[read] == reading[reader]
    sizes = numbers(names_of.value_lengths())
    listed, sizes = ranges(bounds_of(sizes)[read], sizes[read]), sizes[read]
    direct = np.repeat(reads_own_list, sizes) | np.asarray(names_of.flatten().field("of_center"))[listed]
    return Related(listed, np.repeat(reader, sizes), np.repeat(reading[reader], sizes), direct)


def _half_matched(queries: Texts, names: Texts, direct: Flags, spans: Spans, vocabulary: Vocabulary) -> Flags:
    page_words = vocabulary.keys(names.owner[names.row], names.word)[direct[names.row]]
    loose = np.flatnonzero(~spans.cover(len(queries.word)) & ~vocabulary.plain[queries.word])
    row = queries.row[loose]
    partial = np.zeros(len(queries.owner), dtype=bool)
    partial[row[is_in(vocabulary.keys(queries.owner[row], queries.word[loose]), page_words)]] = True
    return partial


def _matches(queries: Texts, spans: Spans, name: Numbers, meanings: list[pa.Array]) -> pa.ListArray:
    """`meanings` are the spelling, relation, value and roles that each `name` stands for."""
    # Many lists give a reader the same property, such as its own name, which makes one match.
    same = name
    for column in meanings[1:]:
        same = codes(same * len(name) + codes(column)[0])[0]
    distinct = np.flatnonzero(first_seen(same))
    span, meaning = join(spans.name, name[distinct])
    found = spans.take(span)
    spelling, *rest = (column.take(distinct[meaning]) for column in meanings)
    pair = queries.row[found.start]
    first = (found.start - queries.bounds[pair]).astype(np.int32)
    fields = [first, first + found.size.astype(np.int32), spelling, found.score.astype(np.float32), *rest]
    return as_lists(pair, len(queries.owner), pa.StructArray.from_arrays(fields, fields=list(MATCH)))
