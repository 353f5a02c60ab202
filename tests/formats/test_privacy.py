import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickalign.formats.privacy import HOLDS_EMAIL, HOLDS_NUMBER, long_numbers
from clickalign.text.urls import canonical_url

PRIVATE = {
    "order for Jo.Doe+x@mail.example": HOLDS_EMAIL,
    "jo (at) mail.example": HOLDS_EMAIL,
    "jo%40mail.example": HOLDS_EMAIL,
    "call (415) 555-0134": HOLDS_NUMBER,
    "555-0134": HOLDS_NUMBER,
    "+44 20 7946 0958 shoes": HOLDS_NUMBER,
    "06 12 34 56 78": HOLDS_NUMBER,
    "４１５５５５０１３４": HOLDS_NUMBER,
    "refund 4111 1111 1111 1111": HOLDS_NUMBER,
    "9780306406157 4111111111111111": HOLDS_NUMBER,
}
ORDINARY = [
    "best films 2010 2011 2012",
    "shoes 38 39 40 41 42",
    "under 1 000 000 000",
    "news 2025-03-14",
    "air max 270 size 10.5",
    "@nike sale",
    "tv 1920x1080",
    "isbn 978-0-306-40615-7",
    "sku AB-123456789",
]


def test_private_queries_leave_only_a_reason_and_the_catalogs_codes_survive(write, log):
    path = write("log.jsonl", [{"query": query, "sku": "1"} for query in [*PRIVATE, *ORDINARY]])
    rows = log(path, codes=["9780306406157", "AB-123456789"])
    assert rows["dropped"].to_list() == [*PRIVATE.values(), *[None] * len(ORDINARY)]
    assert set(rows.head(len(PRIVATE)).select("query", "text", "url", "number").rows()) == {(None,) * 4}


@given(st.from_regex(r"[3-6][0-9]{15}", fullmatch=True), st.sampled_from(["", " ", "-", "."]))
def test_a_card_number_is_found_however_it_is_grouped(digits, gap):
    assert long_numbers(f"pay {gap.join(digits[n : n + 4] for n in range(0, 16, 4))} now") == [digits]


@pytest.mark.parametrize(
    "url",
    [
        "https://www.shop.example/p?id=7&sessionid=abc&utm_source=x",
        "http://jo:secret@m.shop.example/p;jsessionid=abc?id=7#top",
        "shop.example/p/?user_id=12&id=7",
    ],
)
def test_a_visitors_id_is_no_part_of_a_page(url):
    assert canonical_url(url) == "shop.example/p?id=7"
