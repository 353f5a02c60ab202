import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickalign.config.loading import built_in
from clickalign.text.speech import plural, written
from clickalign.text.tokens import normalise, offsets_of, words_of

ENGLISH = built_in("languages", "en")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C++ & C#", ["c++", "&", "c#"]),
        ("M*A*S*H", ["m", "a", "s", "h"]),
        ("Amélie İstanbul Straße", ["amelie", "istanbul", "strasse"]),
        ("千と千尋 2", ["千", "と", "千", "尋", "2"]),
        ("?! 🎬", []),
        (
            "3.5mm 3,5 .75 12,500 2-3/8 -4 10-20 no.7",
            ["3.5mm", "3.5", "0.75", "12500", "2", "3/8", "-4", "10", "20", "no", "7"],
        ),
        ("2¾ ٣٥", ["2", "3/4", "35"]),
        ("B++ AB- x9+ + tea+pot t-bar", ["b++", "ab-", "x9+", "+", "tea", "pot", "t", "bar"]),
        ("Ｆ＃ Lumo™ ﾃﾞｽｸ", ["f#", "lumo", "デ", "ス", "ク"]),
        ("KAPI kapı Łódź Đà Œuf Ørn", ["kapi", "kapi", "lodz", "da", "oeuf", "orn"]),
        ("أمل إبرة ज़रा", ["امل", "ابرة", "जरा"]),
        ("чай ёж", ["чай", "еж"]),
        (unicodedata.normalize("NFD", "운동화 가방"), ["운동화", "가방"]),
        ("soft\u00adware", ["software"]),
    ],
)
def test_words_are_folded(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize("text", ["น้ำดื่ม", "ເກີບຜູ້ຊາຍ", "ស្បែកជើង", "ဖိနပ်အနီ"])
def test_a_script_without_spaces_is_split_and_keeps_its_marks(text):
    words = words_of(text)
    assert len(words) > 2 and "".join(words) == text


@given(st.text())
def test_each_word_has_a_place_in_the_text(text):
    offsets = offsets_of(text)
    assert len(offsets) == len(words_of(text)) and offsets == sorted(offsets)
    assert all(0 <= start < end <= len(text) for start, end in offsets)


@given(st.text("aB12 .,/+-#&'ßé\u0301½ｶﾞ財กิ™"))
def test_offsets_point_at_each_word_as_typed(text):
    assert [words_of(text[start:end]) for start, end in offsets_of(text)] == [[w] for w in words_of(text)]


@given(st.text() | st.text("aB012 .,/+-#&(é½財"))
def test_normalising_again_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@given(st.text())
def test_a_normalised_text_splits_into_its_words(text):
    assert normalise(text).split(" ") == (words_of(text) or [""])


@pytest.mark.parametrize(
    ("spoken", "digits"),
    [
        ("twenty eleven", "2011"),
        ("nineteen ninety five", "1995"),
        ("two thousand nine", "2009"),
        ("nineteen oh five", "1905"),
        ("p g thirteen", "pg13"),
        ("one hundred one dogs", "101dogs"),
    ],
)
def test_spoken_numbers_join_into_digits(spoken, digits):
    assert "".join(written(spoken.split(), ENGLISH["numbers"])) == digits


def test_plurals_follow_the_first_ending_that_fits():
    nouns = ["comedy", "toy", "watch", "shoe"]
    assert [plural(noun, ENGLISH["plurals"]) for noun in nouns] == ["comedies", "toys", "watches", "shoes"]
