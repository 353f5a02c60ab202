import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickalign.model.cues import NOUN
from clickalign.model.example import Slot, slots_of
from clickalign.model.fixes import Fixes, Named, Pin
from clickalign.model.overrides import Overrides
from clickalign.text.tokens import words_of

NAMES = {
    "product": ["Skyfort: Rise", "Skyfort", "Settee Dreams", "New Dawn"],
    "category": ["Sofas", "Beds"],
    "color": ["Red", "Olive", "New"],
    "brand": ["Olive", "Acme"],
    "size": ["S"],
}
CORRECTIONS = {"aliases": {"Sofas": ["settee", "two seater"]}, "never_match": ["new"]}


@pytest.fixture(scope="module")
def overrides(linker_of):
    return Overrides(linker_of(NAMES, **CORRECTIONS))


def parsed(overrides, query, *tagged):
    words = words_of(query)
    slots = [slot for slot, _ in overrides.apply(words, [(Slot(*slot), 0.9) for slot in tagged], query)]
    linked = zip(slots, overrides.linker.link(words, slots, query), strict=True)
    return [
        (" ".join(words[a:b]), label, links[0][0].value if links else None) for (a, b, label), links in linked
    ]


@given(st.lists(st.sampled_from(["O", "B-brand", "I-brand", "B-color", "I-color"]), min_size=5, max_size=5))
def test_corrections_hold_whatever_the_tagger_says(overrides, tags):
    slots = parsed(overrides, "acme two seater new red", *slots_of(tags))
    assert ("two seater", "category", "Sofas") in slots
    assert not any("new" in text for text, _, _ in slots)
    words = [word for text, _, _ in slots for word in text.split()]
    assert len(words) == len(set(words))


def test_the_names_beside_an_alias_survive(overrides):
    assert parsed(overrides, "red settee", (0, 2, "product")) == [
        ("red", "color", "Red"),
        ("settee", "category", "Sofas"),
    ]


@pytest.mark.parametrize("name", ["Settee Dreams", "New Dawn"])
def test_a_longer_catalog_name_keeps_its_words(overrides, name):
    assert parsed(overrides, f"buy {name}", (1, 3, "product")) == [(name.lower(), "product", name)]


@pytest.mark.parametrize("tagged", [[], [(0, 1, "brand")], [(0, 1, "product")]])
def test_a_query_that_is_a_value_parses_as_that_value(overrides, tagged):
    assert parsed(overrides, "SKYFORT", *tagged) == [("skyfort", "product", "Skyfort")]


@pytest.mark.parametrize("label", ["brand", "color"])
def test_the_tagger_chooses_among_a_names_relations(overrides, label):
    assert parsed(overrides, "olive", (0, 1, label)) == [("olive", label, "Olive")]


def test_a_letter_after_an_apostrophe_is_no_value(overrides):
    assert parsed(overrides, "kid's beds s", (1, 2, "size"), (3, 4, "size")) == [("s", "size", "S")]


def test_a_fix_overrules_the_config_and_the_clicks(linker_of):
    fixes = Fixes(
        [Named("new", "acme"), Named("cot", "Sofas"), Named("gone", "Withdrawn")], ["settee", "red"]
    )
    learned = [("cot", "category", "Beds")]
    overrides = Overrides(linker_of(NAMES, learned=learned, fixes=fixes, **CORRECTIONS))
    assert parsed(
        overrides, "new red cot settee gone", (1, 2, "color"), (2, 3, "category"), (3, 4, "category")
    ) == [
        ("new", "brand", "Acme"),
        ("cot", "category", "Sofas"),
    ]
    assert parsed(overrides, "red", (0, 1, "color")) == []


def test_a_pin_sets_one_query_alone(linker_of):
    pin = Pin("Olive olive cot", [Named("olive", slot="brand"), Named("olive", "Red", "color")], ["size"])
    overrides = Overrides(linker_of(NAMES, fixes=Fixes(pins=[pin])))
    assert parsed(overrides, "olive, OLIVE cot", (0, 3, "product")) == [
        ("olive", "brand", "Olive"),
        ("olive", "color", "Red"),
    ]
    assert overrides.relations(words_of(pin.query), {}, {}) == ({"brand": 1, "color": 1}, {"size": 1})
    assert parsed(overrides, "olive cot", (0, 1, "color")) == [("olive", "color", "Olive")]


def test_a_doubtful_slot_of_a_relation_with_few_values_needs_a_link(overrides):
    slots = [Slot(0, 1, "color"), Slot(1, 2, "color"), Slot(2, 3, "product")]
    kept = overrides.apply(["red", "blurry", "zorbex"], [(slot, 0.4) for slot in slots], "")
    assert [slot for slot, _ in kept] == [slots[0], slots[2]]


def test_a_letter_after_its_relations_name_is_a_value(overrides):
    assert parsed(overrides, "beds size s") == [("s", "size", "S")]
    assert parsed(overrides, "this size's beds") == parsed(overrides, "color s size x") == []


def test_a_correction_holds_inside_a_kind_that_links_by_its_last_word(linker_of):
    linker = linker_of(NAMES, **CORRECTIONS)
    linker.word_classes = {"beds": NOUN}
    assert parsed(Overrides(linker), "tall beds", (0, 2, "category")) == [("tall beds", "category", "Beds")]
    assert parsed(Overrides(linker), "new beds", (0, 2, "category")) == [("beds", "category", "Beds")]
