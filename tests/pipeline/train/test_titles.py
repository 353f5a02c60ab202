"""Spans learned from the titles of a made-up kitchen shop."""

import random

import pytest

from clickalign.config.domain import Domain
from clickalign.config.language import Language
from clickalign.config.loading import built_in
from clickalign.model.example import Slot
from clickalign.pipeline.train.draws import keyed
from clickalign.pipeline.train.title_words import Title, TitleWords
from clickalign.pipeline.train.titles import TitleQueries, are_descriptive
from clickalign.text.speech import Speech

SPEECH = Speech.of(Language(**built_in("languages", "en")), Domain(center={"name": "product", "type": "row"}))


@pytest.fixture(scope="module")
def words():
    chance, titles = random.Random(0), []
    for _ in range(400):
        brand, color = chance.choice(["Okapi Home", "Vireo"]), chance.choice(["Red", "Slate Grey"])
        kind = chance.choice(["Kettle", "Milk Jug", "Teapot", "Filter", "Watering Can", "Lid"])
        quality = chance.choice(["Premium", "Compact"])
        text = f"{brand} {quality} {chance.randint(1, 9)} l {color} {kind} with Handle"
        titles.append(Title(text, [("brand", brand), ("color", color), ("kind", kind)]))
    return TitleWords(titles, "kind", SPEECH, units={"litre"})


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("kettle filters", {"kind": "kettle filters"}),
        ("compact kettle", {"kind": "kettle"}),
        ("okapi 2 litre jug", {"brand": "okapi", "kind": "jug"}),
        ("lid for teapot", {"kind": "lid"}),
        ("watering can slate grey", {"kind": "watering can", "color": "slate grey"}),
        ("red samovar", {"color": "red", "kind": "samovar"}),
    ],
)
def test_a_kind_is_one_span_without_its_qualifiers(words, query, expected):
    said = query.split()
    assert {label: " ".join(said[first:last]) for first, last, label in words.slots(said, [])} == expected


def test_adjacent_confirmed_kinds_become_one(words):
    assert words.slots(["teapot", "lid"], [Slot(0, 1, "kind"), Slot(1, 2, "kind")]) == [Slot(0, 2, "kind")]


def test_queries_from_titles_are_short_and_their_slots_do_not_overlap(words):
    queries = TitleQueries(words, ["for"], seed=0)
    drawn = [queries.draw(keyed(number)) for number in range(300)]
    assert sum(len(example.words) for example in drawn) < 5 * len(drawn)
    assert {slot.label for example in drawn for slot in example.slots} == {"brand", "color", "kind"}
    for example in drawn:
        bounds = [bound for slot in example.slots for bound in slot[:2]]
        assert bounds == sorted(bounds) and bounds[-1] <= len(example.words)


def test_a_short_list_of_kinds_is_matched_exactly(words):
    assert not are_descriptive(words, 400)
