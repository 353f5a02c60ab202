from hypothesis import given
from hypothesis import strategies as st

from clickalign.text.privacy import STAND_IN, Privacy
from clickalign.text.tokens import words_of


@given(
    st.lists(st.sampled_from(["Boots", "für", "Oyelaran", "2.5", "62704", "Müller"])),
    st.sampled_from([" ", ", "]),
)
def test_a_masked_query_has_the_masked_words_of_the_query(words, gap):
    privacy, query = Privacy(words_of("boots für 2.5")), gap.join(words)
    masked = words_of(privacy.masked_text(query))
    assert masked == privacy.masked(words_of(query))
    assert [word == STAND_IN for word in masked] == [
        word in ("Oyelaran", "62704", "Müller") for word in words
    ]
