"""Finding an entity's names in its queries: exactly first, then approximately in what is left."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process

from clickalign.pipeline.align.arrays import (
    Flags,
    Numbers,
    Reals,
    bounds_of,
    codes,
    first_seen,
    is_in,
    join,
    look_up,
    numbers,
    ranges,
)
from clickalign.pipeline.align.words import Texts, among, as_strings

SHORTEST_FUZZY_NAME = 6
ANCHOR_LETTERS = 3
# An anchor that more of one entity's names share, such as "the", selects nothing.
MAX_NAMES_PER_ANCHOR = 30


class Vocabulary(NamedTuple):
    """The words that queries and names are numbered by, and what matching needs to know of each."""

    words: pa.Array
    plain: Flags
    letters: Numbers
    """With the space after the word."""
    anchors: list[Numbers]
    """A number for the word's first letters, and one for its last."""

    @staticmethod
    def of(words: pa.Array, plain_words: frozenset[str]) -> "Vocabulary":
        cuts = [(0, ANCHOR_LETTERS), (-ANCHOR_LETTERS, 2**30)]
        anchors = [codes(pc.utf8_slice_codeunits(words, *cut))[0] for cut in cuts]
        return Vocabulary(words, among(words, plain_words), numbers(pc.utf8_length(words)) + 1, anchors)

    def keys(self, entity: Numbers, word: Numbers) -> Numbers:
        """One number for an entity and a word or anchor."""
        return entity * len(self.words) + word


class Spans(NamedTuple):
    """Name `name[i]` was found at the `size[i]` words from position `start[i]` of the queries' words."""

    start: Numbers
    size: Numbers
    name: Numbers
    score: Reals

    def take(self, chosen: Numbers | Flags) -> "Spans":
        return Spans(self.start[chosen], self.size[chosen], self.name[chosen], self.score[chosen])

    def cover(self, words: int) -> Flags:
        covered = np.zeros(words, dtype=bool)
        covered[ranges(self.start, self.size)] = True
        return covered


def concatenated(parts: list[Spans]) -> Spans:
    return Spans(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def find_names(queries: Texts, names: Texts, vocabulary: Vocabulary, min_score: float) -> Spans:
    """Names that do not overlap, in order. A query is matched against the names of its own owner."""
    if not len(names.owner):
        return Spans(names.owner, names.owner, names.owner, np.zeros(0))
    lengths = np.add.reduceat(vocabulary.letters[names.word], names.bounds[:-1]) - 1
    found = _exact(queries, names, vocabulary)
    if min_score < 100:
        windows = _windows(queries, names, vocabulary, lengths, found, min_score)
        found = concatenated([found, _scored(windows, queries, names, vocabulary.words, min_score)])
    return _without_overlaps(found, names, vocabulary, lengths, len(queries.word))


def could_match(queries: Texts, names: Texts, vocabulary: Vocabulary, owner: Numbers, name: Numbers) -> Flags:
    """For each pair of an owner and a name, whether some query of the owner has one of the name's anchors."""
    possible = np.zeros(len(name), dtype=bool)
    typed = np.flatnonzero(np.isin(queries.owner, owner, kind="table"))
    queries = queries.take(typed, queries.owner[typed])
    for at_end, anchor in enumerate(vocabulary.anchors):
        edge = anchor[_edge(names, np.arange(len(names.owner)), at_end)]
        held = vocabulary.keys(queries.owner[queries.row], anchor[queries.word])
        possible |= is_in(vocabulary.keys(owner, edge[name]), held)
    return possible


def _edge(names: Texts, chosen: Numbers, at_end: int) -> Numbers:
    """Each chosen name's first word, or its last."""
    return names.word[names.bounds[chosen + at_end] - at_end]


def _spelling(names: Texts, chosen: Numbers, words: pa.Array) -> pa.Array:
    return as_strings(words, names.word, names.bounds[chosen], names.sizes[chosen])


def _exact(queries: Texts, names: Texts, vocabulary: Vocabulary) -> Spans:
    """Walks all queries down a trie of each owner's names at once, a word at a time."""
    name, name_node = np.arange(len(names.owner)), names.owner
    opens_a_name = np.zeros(len(vocabulary.words), dtype=bool)
    opens_a_name[_edge(names, name, 0)] = True
    start = np.flatnonzero(opens_a_name[queries.word])
    row = queries.row[start]
    node, stop = queries.owner[row], queries.bounds[row + 1]
    found = []
    for depth in range(names.sizes.max()):
        name_node, children = codes(vocabulary.keys(name_node, names.word[names.bounds[name] + depth]))
        ends = names.sizes[name] == depth + 1
        name_at = np.full(len(children), -1)
        name_at[name_node[ends]] = name[ends]
        goes_on = np.zeros(len(children), dtype=bool)
        name, name_node = name[~ends], name_node[~ends]
        goes_on[name_node] = True
        node = look_up(vocabulary.keys(node, queries.word[start + depth]), children)
        alive = np.flatnonzero(node >= 0)
        start, stop, node = start[alive], stop[alive], node[alive]
        whole = np.flatnonzero(name_at[node] >= 0)
        sizes, scores = np.full(len(whole), depth + 1), np.full(len(whole), 100.0)
        found.append(Spans(start[whole], sizes, name_at[node[whole]], scores))
        alive = np.flatnonzero(goes_on[node] & (start + depth + 1 < stop))
        start, stop, node = start[alive], stop[alive], node[alive]
    return concatenated(found)


def _windows(
    queries: Texts, names: Texts, vocabulary: Vocabulary, lengths: Numbers, exact: Spans, min_score: float
) -> Spans:
    """Runs of words worth scoring: they hold a free word, and start or end as a name of about their length.

    A free word is no stop word and in no exact match. One slip leaves a name's first or last letters whole.
    A run has one word more or less than the name where words were split or joined.
    """
    free_before = bounds_of(~exact.cover(len(queries.word)) & ~vocabulary.plain[queries.word])
    letters_before = bounds_of(vocabulary.letters[queries.word])
    long_names = np.flatnonzero(lengths >= SHORTEST_FUZZY_NAME)
    windows = []
    for at_end, anchor in enumerate(vocabulary.anchors):
        edge = anchor[_edge(names, long_names, at_end)]
        longest = np.zeros(len(anchor), dtype=np.int64)
        np.maximum.at(longest, edge, names.sizes[long_names] + 1)
        position = _near_free_words(queries, longest[anchor], free_before, at_end)
        held = vocabulary.keys(queries.owner[queries.row[position]], anchor[queries.word[position]])
        left, right = join(held, vocabulary.keys(names.owner[long_names], edge), MAX_NAMES_PER_ANCHOR)
        here, name = position[left], long_names[right]
        # Most of these are the exact matches again, which is quicker to see now than after they are tripled.
        exact_at = np.full(len(queries.word), -1, dtype=np.int32)
        exact_at[exact.start + at_end * (exact.size - 1)] = exact.name
        new = np.flatnonzero(exact_at[here] != name)
        here, name = here[new], name[new]
        low, high = queries.bounds[queries.row[here]], queries.bounds[queries.row[here] + 1]
        for extra in (0, -1, 1):
            size = names.sizes[name] + extra
            start = here - at_end * (size - 1)
            inside = np.flatnonzero((size > 0) & (start >= low) & (start + size <= high))
            start, size, fitting = start[inside], size[inside], name[inside]
            length = letters_before[start + size] - letters_before[start] - 1
            best = 200 * np.minimum(length, lengths[fitting]) / (length + lengths[fitting])
            worth = (best >= min_score) & (free_before[start + size] > free_before[start])
            windows.append(Spans(start, size, fitting, best).take(np.flatnonzero(worth)))
    found = concatenated(windows)
    known, tried = (queries.row[spans.start] * len(lengths) + spans.name for spans in (exact, found))
    # A window that both starts and ends as its name is there twice.
    once = first_seen((found.start * len(lengths) + found.name) * 3 + found.size % 3)
    return found.take(once & ~is_in(tried, known))


def _near_free_words(queries: Texts, longest: Numbers, free_before: Numbers, at_end: int) -> Numbers:
    """The positions where the `longest` run that the word may start, or end, would hold a free word."""
    position = np.flatnonzero((longest > 0)[queries.word])
    size, row = longest[queries.word[position]], queries.row[position]
    if at_end:
        start, stop = np.maximum(position + 1 - size, queries.bounds[row]), position + 1
    else:
        start, stop = position, np.minimum(position + size, queries.bounds[row + 1])
    return position[free_before[stop] > free_before[start]]


def _scored(windows: Spans, queries: Texts, names: Texts, words: pa.Array, min_score: float) -> Spans:
    spelled = [
        as_strings(words, queries.word, windows.start, windows.size),
        _spelling(names, windows.name, words),
    ]
    typed, meant = (each.to_numpy(zero_copy_only=False).tolist() for each in spelled)
    scores = np.asarray(
        process.cpdist(typed, meant, scorer=fuzz.ratio, score_cutoff=min_score, dtype=np.float64)
    )
    close = np.flatnonzero(scores)
    # Another number is another thing, however alike the rest is.
    digits = [pc.replace_substring_regex(each.take(close), r"\P{Nd}+", "") for each in spelled]
    return windows._replace(score=scores).take(close[np.asarray(pc.equal(*digits))])


def _without_overlaps(
    spans: Spans, names: Texts, vocabulary: Vocabulary, lengths: Numbers, words: int
) -> Spans:
    """The span with more matching letters wins, then the earlier, the shorter, and the name sorted first."""
    spans = spans.take(np.argsort(spans.start, kind="stable"))
    reach = np.maximum.accumulate(spans.start + spans.size)
    kept = np.ones(len(reach), dtype=bool)
    kept[1:] = spans.start[1:] >= reach[:-1]
    kept[:-1] &= spans.start[1:] >= reach[:-1]

    left = np.flatnonzero(~kept)
    rivals = spans.take(left)
    spelling = _spelling(names, rivals.name, vocabulary.words)
    matching = lengths[rivals.name] * (2 * rivals.score - 100)
    order = pa.table([-matching, rivals.start, rivals.size, spelling], ["a", "b", "c", "d"])
    left = left[numbers(pc.sort_indices(order, [(name, "ascending") for name in order.column_names]))]
    while len(left):
        rivals = spans.take(left)
        positions, rank = ranges(rivals.start, rivals.size), np.repeat(np.arange(len(left)), rivals.size)
        firsts = bounds_of(rivals.size)[:-1]
        best = np.full(words, len(left), dtype=np.int32)
        np.minimum.at(best, positions, rank.astype(np.int32))
        wins = np.logical_and.reduceat(best[positions] == rank, firsts)
        kept[left[wins]] = True
        left = left[~np.logical_or.reduceat(rivals.take(wins).cover(words)[positions], firsts)]
    return spans.take(np.flatnonzero(kept))
