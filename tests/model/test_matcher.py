import pickle

import pytest

from clickalign.model.matcher import ClickMatcher, Matcher


def names(matcher, text):
    """The exact and the misspelled mentions, each as the catalog's name."""
    lexicon = matcher.lexicon
    found = matcher.find(text.split())
    return [{lexicon.name(lexicon.meanings(key)[0].value) for _, _, key in each} for each in found]


@pytest.fixture(scope="module")
def strict(demo_parser):
    return Matcher(demo_parser.lexicon, demo_parser.speech.plain_words)


@pytest.fixture(scope="module")
def lenient(demo_parser):
    return pickle.loads(pickle.dumps(ClickMatcher(demo_parser.lexicon, demo_parser.speech.plain_words)))


def test_a_word_is_respelled_when_that_completes_a_name(strict):
    assert names(strict, "avatar by steven spielburg") == [{"Avatar"}, {"Steven Spielberg"}]


@pytest.mark.parametrize(
    ("text", "name"),
    [("titannic", "Titanic"), ("steven zpielberg", "Steven Spielberg"), ("tomm hanks", "Tom Hanks")],
)
def test_only_alignment_takes_the_slips_that_need_a_click(strict, lenient, text, name):
    assert name in names(lenient, text)[1] and name not in names(strict, text)[1]


def test_letters_join_into_a_name_but_stop_words_do_not(strict):
    assert "Titanic" in names(strict, "tit anic")[0]
    assert "Titanic" not in names(strict, "tit an ic")[0]


def test_the_mention_with_more_matching_letters_ranks_first(lenient):
    words = ["avatar", "steven", "spielburg"]
    assert [mention[:2] for mention in lenient.ranked(words, 85)][:1] == [(1, 3)]
    assert [mention[:2] for mention in lenient.ranked(words, 100)] == [(0, 1)]
