import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from clickalign.model.near import NearWords
from clickalign.model.spelling import Speller, corrected, mended, mended_offsets, pair_term
from clickalign.text.tokens import offsets_of, words_of

CATALOG = {
    "kettle": 40,
    "copper": 30,
    "pouch": 60,
    "teapot": 25,
    "tea": 30,
    "towel": 30,
    "bowl": 90,
    "sugar": 9,
}
CATALOG |= {"boil": 12, "rapid": 12, "mixing": 12, "v60": 4, "filter": 20, "12": 5, "cup": 20}
LANGUAGE = {"couch": 0.4, "bawl": 0.05, "pot": 0.5, "the": 0.5, "fettle": 0.005, "moppet": 0.005}
CATALOG |= {"bowls": 500}
PAIRS = {
    "the bowl": 50,
    "rapid boil": 10,
    "mixing bowl": 12,
    "sugar bowl": 6,
    "tea towel": 20,
    "copper kettle": 9,
}
COUNTS = CATALOG | LANGUAGE | {pair_term(*pair.split(), "en"): count for pair, count in PAIRS.items()}
SPELLER = Speller.of(COUNTS | {"padding": 20_000}, {"ketl": "kettle"}, "en", ["the", "s"])


def fixed(query):
    return corrected(query, offsets_of(query), SPELLER.mends(words_of(query)))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Copper KETLE, 12 cup", "Copper kettle, 12 cup"),
        ("cpoper kettle", "copper kettle"),
        ("teatowel", "tea towel"),
        ("copper tea pot", "copper teapot"),
        ("ketl", "kettle"),
        ("rapid boll", "rapid boil"),
        ("mixing boll", "mixing bowl"),
        ("sugar bawl", "sugar bowl"),
    ],
)
def test_slips_splits_and_joins_are_mended_in_context(query, expected):
    assert fixed(query) == expected


@pytest.mark.parametrize(
    "query",
    [
        "couch",
        "the couch",
        "the bawl",
        "bowl's",
        "fettle",
        "moppet",
        "v70 filter",
        "13 cup",
        "12cup",
        "xqzzyv",
        "茶壺",
    ],
)
def test_real_words_numbers_and_codes_are_left_alone(query):
    assert fixed(query) == query


@given(
    st.lists(
        st.sampled_from(["teatowel", "tea", "pot", "ketle", "É", "12", "copperkettle", "ketl"]), max_size=6
    )
)
def test_mended_words_keep_their_order_and_stay_inside_the_query(typed):
    query = " ".join(typed)
    mends = SPELLER.mends(words_of(query))
    words, offsets = mended(words_of(query), mends), mended_offsets(offsets_of(query), mends)
    places = [place for span in offsets for place in span]
    assert len(words) == len(offsets) and places == sorted(places) and max(places, default=0) <= len(query)
    assert words_of(corrected(query, offsets_of(query), mends)) == words


@given(
    st.lists(st.text("abc", min_size=5, max_size=7), min_size=1, max_size=30),
    st.text("abc", min_size=6, max_size=6),
)
def test_every_word_one_slip_away_is_found(known, word):
    assert [near for _, near in NearWords(known).within(word, 1)] == sorted(
        {k for k in known if OSA.distance(k, word) == 1}
    )
