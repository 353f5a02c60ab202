"""The labeller's array code, beside a plain loop over one query."""

import random

import pyarrow as pa
import pytest

from clickalign.config.settings import LabelSettings
from clickalign.model.example import Slot, delexicalised, tags_of
from clickalign.pipeline.align.bucket import ALIGNED
from clickalign.pipeline.label.datasets import implicit_set, slot_set
from clickalign.pipeline.label.labeller import NO_ENTITY, Labeller
from clickalign.text.tokens import normalise, offsets_of

ROWS = pa.schema(
    [
        ("query", pa.string()),
        ("clicks", pa.int64()),
        ("first_seen", pa.date32()),
        ("lot", pa.float64()),
        *ALIGNED,
    ]
)
WORDS = ["who", "the", "Fog", "amélie", "c++", "9", "電", "ice,", "Straße"]


def random_pair(chance, text, entity):
    matches, first, size = [], 0, len(text.split())
    while (first := first + chance.randrange(3)) < size:
        last = chance.randint(first + 1, min(size, first + 2))
        for _ in range(chance.randint(1, 3)):
            relation, roles = (
                chance.choice(["movie", "actor", "director"]),
                chance.choice(["actor", "actor|director"]),
            )
            match = {"relation": relation, "value": chance.choice("abcdefgh"), "roles": roles}
            matches.append(match | {"first": first, "last": last, "name": "fog", "score": 90.0})
        first = last
    pair = {"text": text, "entity": entity, "weight": chance.choice([0.25, 0.5]), "url": "u", "source": "s"}
    return pair | {"partial": chance.random() < 0.2, "matches": matches}


def check(row, pairs):
    def covered(pair):
        return len({word for match in pair["matches"] for word in range(match["first"], match["last"])})

    if not pairs:
        assert (row["entity"], row["slots"], row["asked"], row["not_in_slots"]) == (None, [], None, NO_ENTITY)
        return
    pairs = sorted(pairs, key=lambda pair: (-pair["weight"], pair["entity"]))
    page, offsets = max(pairs, key=covered), offsets_of(row["query"])
    assert row["entity"] == page["entity"]
    assert (row["not_in_slots"] is None) == bool(page["matches"] and not page["partial"])
    assert [s["first"] for s in row["slots"]] == sorted({match["first"] for match in page["matches"]})
    for slot in row["slots"]:
        span = [match for match in page["matches"] if match["first"] == slot["first"]]
        span = (
            [m for m in span if m["value"] == page["entity"]]
            or [m for m in span if m["relation"] == "movie"]
            or span
        )
        assert slot["value"] == min(match["value"] for match in span if match["relation"] == slot["slot"])
        assert (slot["start"], slot["end"]) == (offsets[slot["first"]][0], offsets[span[0]["last"] - 1][1])
    pattern = delexicalised(row["text"].split(), places(row))
    assert (row["pattern"], row["natural"]) == (" ".join(pattern), "who" in pattern or "the" in pattern)
    asked = next(
        (p for p in pairs if p["matches"] and p["entity"] not in [m["value"] for m in p["matches"]]), None
    )
    assert (row["asked"] and row["asked"]["entity"]) == (asked and asked["entity"])
    if asked:
        nearest = [match for match in asked["matches"] if match["relation"] == "movie"] or asked["matches"]
        assert row["asked"]["relation"] in "|".join(match["roles"] for match in nearest).split("|")


def places(row):
    return [Slot(slot["first"], slot["last"], slot["slot"]) for slot in row["slots"]]


@pytest.mark.parametrize(
    ("size", "sampled", "most_pairs"), [(0, 0, 0), (1, 1, 3), (5, 5, 0), (50, 0, 3), (600, 600, 3)]
)
def test_labels_equal_a_plain_loop_in_any_row_order(demo_parser, size, sampled, most_pairs):
    chance = random.Random(size)
    typed = [
        chance.choice([" ", " ", " - "]).join(chance.choices(WORDS, k=chance.randint(1, 6)))
        for _ in range(size)
    ]
    queries = {normalise(query): query for query in typed}
    pairs = {
        text: [random_pair(chance, text, e) for e in chance.sample("abc", chance.randint(0, most_pairs))]
        for text in queries
    }
    rows = [{"text": text, "query": query, "lot": chance.random()} for text, query in queries.items()]
    rows += [pair for own in pairs.values() for pair in own]

    def labelled():
        chance.shuffle(rows)
        table = pa.Table.from_pylist(rows, ROWS)
        sample = table if sampled else ROWS.empty_table()
        labeller = Labeller(sample, demo_parser.lexicon, demo_parser.speech, "movie", LabelSettings())
        return labeller.label(table).sort_by("text")

    found = labelled()
    assert found == labelled() and found["text"].to_pylist() == sorted(queries)
    assert "null" not in str([field.type for field in found.schema])
    for row in found.to_pylist():
        check(row, pairs[row["text"]])
    assert all(row["tags"] == tags_of(len(row["words"]), places(row)) for row in slot_set(found).to_pylist())
    assert len(implicit_set(found, LabelSettings())) == found["not_in_implicit"].null_count
