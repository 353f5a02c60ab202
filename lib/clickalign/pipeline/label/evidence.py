"""What the clicks of many queries say about each, before any role is chosen."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickalign.pipeline.align.arrays import (
    Flags,
    Numbers,
    as_lists,
    bounds_of,
    first_of,
    highest,
    look_up,
    numbers,
    opens,
    ranges,
    whole,
)
from clickalign.pipeline.align.words import among, as_strings, number_words
from clickalign.text.speech import Speech

QUERY_COLUMNS = ["query", "text", "clicks", "first_seen", "lot"]
SHORTEST_SENTENCE = 4


class Evidence:
    """Rows without an `entity` are logged queries. The others are their aligned pairs.

    For each query, as a row of `pairs` or -1:

    - `page`: the clicked entity whose names cover most of the query
    - `asked`: the most clicked entity that the query does not name, though it names something related

    A span is a place where the page has matches: words `first` up to `last` of query `span_query`.
    `candidate` lists the spans' likeliest `matches`, and `candidate_span` the span of each.
    """

    def __init__(self, rows: pa.Table, speech: Speech, relations: Sequence[str], center: str) -> None:
        is_query = pc.is_null(rows["entity"])
        self.queries = rows.select(QUERY_COLUMNS).filter(is_query)
        self.pairs = rows.drop_columns(set(QUERY_COLUMNS) - {"text"}).filter(pc.invert(is_query))
        self.speech, self.relations = speech, pa.array(relations, pa.string())
        texts, self._lists = whole(self.queries["text"]), whole(self.pairs["matches"])
        self.words, self.vocabulary = number_words(texts)
        self.matches, pair = self._lists.flatten(), numbers(self._lists.value_parent_indices())
        self.relation = look_up(self.matches.field("relation"), self.relations)
        self._central = self.relation == relations.index(center)
        own = np.asarray(pc.equal(self.matches.field("value"), whole(self.pairs["entity"]).take(pair)))
        first, last = (numbers(self.matches.field(name)) for name in ("first", "last"))

        covered = np.bincount(pair, (last - first) * opens(pair, first), len(self.pairs))
        named = np.bincount(pair, own, len(self.pairs)) > 0
        self.page, self.asked = self._choose_pairs(look_up(whole(self.pairs["text"]), texts), covered, named)

        query, match = self._matches_of(np.flatnonzero(self.page >= 0), self.page)
        new = opens(query, first[match])
        self.span_query, self.first, self.last = query[new], first[match[new]], last[match[new]]
        # The clicked entity's own name, or a central entity's, comes before a keyword that is spelled the same.
        span = np.cumsum(new) - 1
        likeliest = highest(span, np.where(own[match], 2, self._central[match]))
        self.candidate, self.candidate_span = match[likeliest], span[likeliest]

        self.span_start = self.words.bounds[self.span_query] + self.first
        self._outside = np.ones(len(self.words.word), dtype=bool)
        self._outside[ranges(self.span_start, self.last - self.first)] = False
        self.has_slots = np.bincount(self.span_query, minlength=len(texts)) > 0
        self.natural = self._outside_has(speech.stop_words | speech.cues)

    def _choose_pairs(self, query: Numbers, covered: np.ndarray, named: Flags) -> tuple[Numbers, Numbers]:
        keys = self.pairs.select(["weight", "entity"]).append_column("query", pa.array(query))
        by = [("query", "ascending"), ("weight", "descending"), ("entity", "ascending")]
        order = numbers(pc.sort_indices(keys, by))
        query, covered = query[order], covered[order]
        page, asked = np.full((2, len(self.queries)), -1)
        for chosen, wanted in [(page, highest(query, covered)), (asked, (covered > 0) & ~named[order])]:
            best = first_of(query, wanted)
            chosen[query[best]] = order[best]
        return page, asked

    def _matches_of(self, queries: Numbers, pair: Numbers) -> tuple[Numbers, Numbers]:
        """Each match of these queries' `pair`, and before it its query."""
        sizes = numbers(self._lists.value_lengths())
        starts, sizes = bounds_of(sizes)[pair[queries]], sizes[pair[queries]]
        return np.repeat(queries, sizes), ranges(starts, sizes)

    def _outside_has(self, words: frozenset[str]) -> Flags:
        found = self._outside & among(self.vocabulary, words)[self.words.word]
        return np.logical_or.reduceat(found, self.words.bounds[:-1])

    def grammatical(self) -> Flags:
        """A whole sentence opens as a question or a request does, and has a verb outside its slots."""
        start = self.words.bounds[:-1]
        opening = self.words.word[start]
        verb = among(self.vocabulary, self.speech.cues)[opening] | self._outside_has(self.speech.verbs)
        opened = among(self.vocabulary, self.speech.openers)[opening] & self._outside[start]
        return self.natural & opened & verb & (self.words.sizes >= SHORTEST_SENTENCE)

    def patterns(self, queries: Numbers, label: Numbers | int, labels: Sequence[str]) -> pa.Array:
        """These queries with a placeholder for each span, which has the `label`-th of the labels."""
        word, shown = self.words.word.copy(), self._outside.copy()
        word[self.span_start], shown[self.span_start] = len(self.vocabulary) + label, True
        vocabulary = pa.concat_arrays([self.vocabulary, pa.array([f"[{name}]" for name in labels])])
        bounds = bounds_of(shown)[self.words.bounds]
        return as_strings(vocabulary, word[shown], bounds[queries], np.diff(bounds)[queries])

    def slot_options(self) -> tuple[Numbers, Numbers]:
        """Each span with each of its relations."""
        return self._distinct(self.candidate_span, self.relation[self.candidate])

    def slot_contexts(self, spans: Numbers) -> pa.ListArray:
        """The word before each span, the two before it, and the one after."""
        query, start = self.span_query[spans], self.span_start[spans]

        def word(position: Numbers, beyond: str) -> pa.Array:
            inside = (self.words.bounds[query] <= position) & (position < self.words.bounds[query + 1])
            return pc.if_else(inside, self.vocabulary.take(self.words.word[position * inside]), beyond)

        before, after = word(start - 1, "^"), word(start + (self.last - self.first)[spans], "$")
        parts = [("<", before), ("<", word(start - 2, "^"), " ", before), (">", after)]
        contexts = pa.concat_arrays([pc.binary_join_element_wise(*part, "") for part in parts])
        return _grouped(np.tile(np.arange(len(spans)), len(parts)), len(spans), contexts)

    def asked_options(self) -> tuple[Numbers, Numbers]:
        """The paths to each query's asked entity from the central entities that it names, else from any."""
        query, match = self._matches_of(np.flatnonzero(self.asked >= 0), self.asked)
        nearest = highest(query, self._central[match])
        roles = pc.split_pattern(self.matches.field("roles").take(match[nearest]), "|")
        query = query[nearest][numbers(roles.value_parent_indices())]
        return self._distinct(query, look_up(roles.values, self.relations))

    def asked_contexts(self, queries: Numbers) -> pa.ListArray:
        """Each query's pattern, and its words outside the spans."""
        sizes = self.words.sizes[queries]
        position = ranges(self.words.bounds[queries], sizes)
        outside, own = self._outside[position], np.arange(len(queries))
        contexts = [self.patterns(queries, 0, [""]), self.vocabulary.take(self.words.word[position[outside]])]
        group = np.concatenate([own, np.repeat(own, sizes)[outside]])
        return _grouped(group, len(queries), pa.concat_arrays(contexts))

    def _distinct(self, owner: Numbers, relation: Numbers) -> tuple[Numbers, Numbers]:
        keys = np.sort(owner * len(self.relations) + relation, kind="stable")
        return np.divmod(keys[opens(keys)], len(self.relations))


def _grouped(group: Numbers, groups: int, values: pa.Array) -> pa.ListArray:
    return as_lists(group, groups, values.take(np.argsort(group, kind="stable")))
