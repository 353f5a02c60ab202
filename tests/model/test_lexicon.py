import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickalign.model.example import Slot
from clickalign.model.lexicon import Form
from clickalign.text.keys import key_text
from clickalign.text.tokens import words_of

NAMES = {
    "size": ["3.5 cm", "35 cm", "3/8 in", "38 in", "1 1/4 in", "11/4 in", "3-5 kg", "35 kg", "-1.5", "1.5"],
    "grade": ["B", "B+", "B++", "B-"],
    "brand": ["P&O", "IT&T", "Pine+Oak", "Marks and Moss", "Söder", "Łąka", "Cœur", "B&Q", "BQ"],
    "category": ["Batteries", "Benches", "Knives", "Desk Lamp"],
    "product": [
        "Nova 8",
        "Nova 8+",
        "F# in Depth",
        "F in Depth",
        "4:50 Express",
        "5,000 Steps",
        "كِتَاب",
        "مدرسة",
    ],
}


@pytest.fixture(scope="module")
def lexicon(linker_of):
    return linker_of(NAMES).lexicon


def meant(lexicon, text):
    key = lexicon.key_of(words_of(text))
    return [] if key is None else [lexicon.name(meaning.value) for meaning in lexicon.meanings(key)]


@pytest.mark.parametrize("name", [name for names in NAMES.values() for name in names])
def test_each_value_has_a_key_of_its_own(lexicon, name):
    assert meant(lexicon, name) == [name]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("3,5cm", "3.5 cm"),
        ("⅜ in", "3/8 in"),
        ("1¼in", "1 1/4 in"),
        ("b plus plus", "B++"),
        ("b minus", "B-"),
        ("nova8plus", "Nova 8+"),
        ("nova eight +", "Nova 8+"),
        ("f sharp in depth", "F# in Depth"),
        ("p and o", "P&O"),
        ("po", "P&O"),
        ("itt", "IT&T"),
        ("pine and oak", "Pine+Oak"),
        ("marks & moss", "Marks and Moss"),
        ("soeder", "Söder"),
        ("laka", "Łąka"),
        ("coeur", "Cœur"),
        ("battery", "Batteries"),
        ("bench", "Benches"),
        ("knife", "Knives"),
        ("desk lamps", "Desk Lamp"),
        ("450 express", "4:50 Express"),
        ("five thousand steps", "5,000 Steps"),
        ("كتاب", "كِتَاب"),
        ("مدرسه", "مدرسة"),
    ],
)
def test_a_usual_spelling_finds_its_value(lexicon, text, name):
    assert meant(lexicon, text) == [name]


@given(st.lists(st.sampled_from(["3", "5", "35", "3.5", "cm", "kg", "1", "1/4", "in", "b", "+", "and", "q"])))
def test_mentions_are_the_runs_of_words_that_have_a_key(lexicon, words):
    runs = [(first, last) for first in range(len(words)) for last in range(first + 1, len(words) + 1)]
    keys = {run: lexicon.key_of(words[run[0] : run[1]]) for run in runs}
    assert lexicon.mentions(words) == [(*run, key) for run, key in keys.items() if key is not None]


@given(st.lists(st.from_regex(r"[1-9][0-9]?([./][1-9])?", fullmatch=True), min_size=1, max_size=3))
def test_a_key_keeps_its_numbers_apart(numbers):
    assert key_text(words_of(" ".join(numbers)), {}).split(" ") == numbers


def test_german_values_go_by_their_endings_and_digraphs(linker_of):
    lexicon = linker_of({"color": ["Grün"], "category": ["Socken"], "brand": ["Roeder"]}, "de").lexicon
    assert [meant(lexicon, text) for text in ("gruenes", "grünen", "socke", "röder")] == [
        ["Grün"],
        ["Grün"],
        ["Socken"],
        ["Roeder"],
    ]


def test_clicks_decide_what_a_shortened_name_means(linker_of):
    names = {"product": ["Skyfort: Rise", "Skyfort: Fall"]}
    learned = [("skyfort", "product", "Skyfort: Fall"), ("the sf2", "product", "Skyfort: Fall")]
    lexicon = linker_of(names, learned=learned).lexicon
    best = lexicon.meanings(lexicon.key_of(["skyfort"]))[0]
    assert (lexicon.name(best.value), best.form) == ("Skyfort: Fall", Form.LEARNED)
    assert meant(lexicon, "the sf2") and not meant(lexicon, "sf2") and "sf2" not in lexicon.words


def test_corrections_overrule_learned_names(linker_of):
    learned = [(text, "category", "Beds") for text in ("settee", "on sale", "cot")]
    corrections = {"aliases": {"Sofas": "Settee"}, "never_match": ["onsale"]}
    lexicon = linker_of({"category": ["Sofas", "Beds"]}, learned=learned, **corrections).lexicon
    assert [meant(lexicon, text) for text in ("settee", "on sale", "cot")] == [[], [], ["Beds"]]


@pytest.mark.parametrize("name", ["Sölo", "Solo", "6'", '6"', "$20", "20%"])
def test_the_typed_text_chooses_among_values_with_the_same_words(linker_of, name):
    linker, query = linker_of({"kind": ["Sölo", "Solo", "6'", '6"', "$20", "20%"]}), f"a {name.upper()} one"
    assert linker.link(words_of(query), [Slot(1, 2, "kind")], query)[0][0][0].value == name
