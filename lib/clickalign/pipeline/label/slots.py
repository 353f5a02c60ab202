"""Spans as slots: each with one value, and its place in the query as typed."""

from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickalign.pipeline.align.arrays import Numbers, as_lists, bounds_of, numbers, opens, ranges
from clickalign.pipeline.label.evidence import Evidence
from clickalign.text.tokens import offsets_of


def slots_in_roles(evidence: Evidence, role: Numbers) -> pa.ListArray:
    """Of a span's values in its role, the slot has the one that sorts first."""
    fits = evidence.relation[evidence.candidate] == role[evidence.candidate_span]
    span, match = evidence.candidate_span[fits], evidence.candidate[fits]
    tied = np.flatnonzero(np.bincount(span)[span] > 1)
    values = pa.table({"span": span[tied], "value": evidence.matches.field("value").take(match[tied])})
    order = pc.sort_indices(values, [("span", "ascending"), ("value", "ascending")])
    match[tied] = match[tied][numbers(order)]
    match = match[opens(span)]

    def field(name: str) -> pa.Array:
        return evidence.matches.field(name).take(match)

    starts, ends = _word_offsets(evidence)
    last_word = evidence.span_start + evidence.last - evidence.first - 1
    fields = {"slot": field("relation"), "start": starts[evidence.span_start], "end": ends[last_word]}
    fields |= {name: field(name) for name in ("first", "last", "name", "value", "score")}
    slots = pa.StructArray.from_arrays(fields.values(), list(fields))
    return as_lists(evidence.span_query, len(evidence.queries), slots)


def _word_offsets(evidence: Evidence) -> np.ndarray:
    """Where each word starts and ends in its query as typed. Most are typed as they are normalised."""
    words, typed = evidence.words, evidence.queries["query"]
    letters = numbers(pc.utf8_length(evidence.vocabulary))[words.word]
    before = bounds_of(letters + 1)
    starts = before[:-1] - np.repeat(before[words.bounds[:-1]], words.sizes)
    offsets = np.array([starts, starts + letters], dtype=np.int32)
    differs = np.asarray(pc.not_equal(pc.ascii_lower(typed), evidence.queries["text"]))
    other = np.flatnonzero(differs & evidence.has_slots)
    found = chain.from_iterable(map(offsets_of, typed.take(other).to_pylist()))
    offsets[:, ranges(words.bounds[other], words.sizes[other])] = np.array(list(found)).reshape(-1, 2).T
    return offsets
