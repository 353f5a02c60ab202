from html import escape
from urllib.parse import quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickalign.text.escapes import unescape_cell, unescape_query

TYPED = st.text("abé財 +&<'/", min_size=1)


@given(TYPED)
def test_an_escaped_cell_is_restored(text):
    assert unescape_cell(escape(text)) == unescape_cell(escape(escape(text))) == text


@given(TYPED)
def test_an_encoded_query_is_restored(text):
    assert (
        unescape_query(quote_plus(f"é{text}"))
        == unescape_query(quote_plus(quote_plus(f"é{text}")))
        == f"é{text}"
    )


@pytest.mark.parametrize(
    "text", ["50% off", "100%cotton", "80%dark", "5%15 deal", "c++", "b&b;", "x?a=1&reg=2"]
)
def test_what_a_person_typed_stays(text):
    assert unescape_query(text) == text
