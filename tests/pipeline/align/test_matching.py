import random

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickalign.pipeline.align.bucket import PAIR, align_bucket

TEXT = pa.string()
NAME = pa.struct({"text": TEXT, "relation": TEXT, "value": TEXT, "of_center": pa.bool_()})
LISTS = pa.schema(
    {"center": TEXT, "names": pa.list_(NAME), "readers": pa.list_(pa.struct({"entity": TEXT, "roles": TEXT}))}
)


def aligned(queries, names, min_score=85, seed=0):
    """`queries` and `names` are (entity, text) pairs."""
    pairs = [{"entity": entity, "text": text} for entity, text in queries]
    lists = [{"center": e, "names": [(t, "r", e, True)], "readers": [(e, "r")]} for e, t in names]
    for rows in (pairs, lists):
        random.Random(seed).shuffle(rows)
    tables = pa.Table.from_pylist(pairs, PAIR), pa.Table.from_pylist(lists, LISTS)
    table = align_bucket(*tables, frozenset({"the", "by", "of"}), min_score)
    return {(row["entity"], row["text"]): row for row in table.to_pylist()}


def spans(row):
    return [(match["first"], match["last"], match["name"]) for match in row["matches"]]


def longest_first(query, names):
    words, kept = query.split(), []
    places = [(i, j, " ".join(words[i:j])) for i in range(len(words)) for j in range(i + 1, len(words) + 1)]
    for first, last, name in sorted(places, key=lambda place: (-len(place[2]), place[0])):
        if name in names and all(last <= start or end <= first for start, end, _ in kept):
            kept.append((first, last, name))
    return sorted(kept)


def pairs(most_words):
    text = st.lists(st.sampled_from(["a", "bb", "cc", "the", "9"]), min_size=1, max_size=most_words)
    return st.sets(st.tuples(st.sampled_from("xyz"), text.map(" ".join)), max_size=12).map(sorted)


@given(pairs(8), pairs(3), st.integers(0, 9))
def test_exact_matching_equals_a_plain_loop_in_any_row_order(queries, names, seed):
    found = {pair: spans(row) for pair, row in aligned(queries, names, 100, seed).items()}
    assert found == {(e, q): longest_first(q, {t for owner, t in names if owner == e}) for e, q in queries}


@pytest.mark.parametrize(
    ("query", "name", "found"),
    [
        ("books by ursula le guinn", "ursula le guin", [(2, 5)]),
        ("the spider man cast", "spiderman", [(1, 3)]),
        ("starwars cast", "star wars", [(0, 1)]),
        ("terminator 3 cast", "terminator 2", []),
        ("wars", "star wars the last jedi", []),
        ("cats", "cars", []),
    ],
)
def test_slips_match_but_fragments_short_words_and_other_numbers_do_not(query, name, found):
    assert [span[:2] for span in spans(aligned([("e", query)], [("e", name)])["e", query])] == found


def test_a_half_matched_name_is_marked():
    whole, half = "blue harbour by anna berg", "blue harbour by anna smith"
    rows = aligned([("e", whole), ("e", half)], [("e", "blue harbour"), ("e", "anna berg")])
    assert (rows["e", whole]["partial"], rows["e", half]["partial"]) == (False, True)


def test_of_two_names_that_fit_a_slip_equally_the_one_sorted_first_wins():
    names = [("e", "anna bergo"), ("e", "anna berga")]
    found = {
        spans(aligned([("e", "anna bergi")], names, seed=seed)["e", "anna bergi"])[0] for seed in range(6)
    }
    assert found == {(0, 2, "anna berga")}
