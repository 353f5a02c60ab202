"""The labels and the log's counts of a whole run on the sample, beside plain loops over its aligned pairs."""

from collections import Counter, defaultdict

import polars as pl
import pytest

from clickalign.model.example import Slot, delexicalised
from clickalign.model.matcher import Matcher
from clickalign.pipeline.label.labeller import NO_ENTITY
from clickalign.pipeline.label.links import ORDINARY_FROM, UNREACHED_WEIGHT


@pytest.fixture(scope="module")
def queries(demo_run):
    return pl.read_parquet(demo_run / "datasets/queries/*.parquet").to_dicts()


def places(row):
    return [Slot(slot["first"], slot["last"], slot["slot"]) for slot in row["slots"]]


def test_a_query_takes_the_entity_that_covers_most_and_asks_for_the_most_clicked_unnamed_one(
    demo_run, demo_parser, queries
):
    pairs_of = defaultdict(list)
    aligned = pl.read_parquet(demo_run / "stages/align-*/aligned/*.parquet").drop_nulls("entity")
    for pair in aligned.sort(-pl.col("weight"), "entity").to_dicts():
        pairs_of[pair["text"]].append(pair)
    spoken = demo_parser.speech.stop_words | demo_parser.speech.cues
    for row in queries:
        pattern = delexicalised(row["text"].split(), places(row))
        assert (row["pattern"], row["natural"]) == (" ".join(pattern), not spoken.isdisjoint(pattern))
        if not (pairs := pairs_of[row["text"]]):
            assert (row["entity"], row["slots"], row["asked"], row["not_in_slots"]) == (
                None,
                [],
                None,
                NO_ENTITY,
            )
            continue
        page = max(pairs, key=lambda pair: sum(match["last"] - match["first"] for match in pair["matches"]))
        assert row["entity"] == page["entity"]
        assert (row["not_in_slots"] is None) == bool(page["matches"] and not page["partial"])
        for slot, match in zip(row["slots"], page["matches"], strict=True):
            assert (slot["slot"], slot["value"]) in zip(
                match["relation"].split("|"), match["values"], strict=True
            )
        unnamed = [p["entity"] for p in pairs if p["matches"] and not any(m["own"] for m in p["matches"])]
        assert (row["asked"] and row["asked"]["entity"]) == next(iter(unnamed), None)


def test_link_probabilities_and_word_counts_come_from_every_query_that_is_not_held_out(demo_parser, queries):
    lexicon = demo_parser.lexicon
    matcher, confirmed, loose, words = (
        Matcher(lexicon, demo_parser.speech.plain_words),
        *(Counter() for _ in "123"),
    )
    for row in (row for row in queries if not row["held_out"]):
        words.update(word for word in row["pattern"].split() if word[0] != "[")
        for first, last, key in matcher.find(row["text"].split())[0]:
            around = [slot[:2] for slot in places(row) if slot.first <= first and last <= slot.last]
            confirmed[key] += around == [(first, last)]
            loose[key] += 0 if around else 1 if row["slots"] else UNREACHED_WEIGHT
    assert confirmed.total() > 1000 and loose.total() > 10
    for name, counts in {"confirmed": confirmed, "loose": loose}.items():
        assert lexicon.arrays[name].tolist() == pytest.approx(
            [counts[key] for key in range(len(lexicon.keys))]
        )
    assert lexicon.ordinary["who"] == words["who"]
    assert lexicon.ordinary.items() <= {word: n for word, n in words.items() if n >= ORDINARY_FROM}.items()
