from hypothesis import given
from hypothesis import strategies as st
from stdnum import luhn

from clickalign.formats.privacy import HOLDS_EMAIL, HOLDS_NUMBER, HOLDS_URL, personal_numbers

PRIVATE = {
    "order for Jo.Doe+x@mail.example": HOLDS_EMAIL,
    "jo (at) mail.example": HOLDS_EMAIL,
    "jo%40mail.example": HOLDS_EMAIL,
    "jo%2540mail.example": HOLDS_EMAIL,
    **dict.fromkeys(["jo at web dot example", "jo at web.example", "jo@web"], HOLDS_EMAIL),
    **dict.fromkeys(["jo @web.example", "jo@ web.example", "jo@web. example", "jo@web,example"], HOLDS_EMAIL),
    **dict.fromkeys(["call 867 5309", "555 0199", "28 14 77 03", "212%20555%200100"], HOLDS_NUMBER),
    **dict.fromkeys(["212 555 0142b", "212,555,0177", "212_555_0166", "size 9 212.555.0166"], HOLDS_NUMBER),
    **dict.fromkeys(["5555,5555,5555,4444", "378282246310005 12 27", "ssn 219-09-9999"], HOLDS_NUMBER),
    **dict.fromkeys(["NL91 ABNA 0417 1643 00 refund", "030 901820", "0049 30 901820"], HOLDS_NUMBER),
    "https://shop.example/reset?token=abc": HOLDS_URL,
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
    "kettle 2125550188",
    "belt part no. 754-0461",
    "cartridge 40017933-002",
    "tyres 205/55 16 91",
    "sofas 400-1150",
    "hdmi 4k@60hz",
    "upc 036000291452",
    "desk 600 800 1200",
]


def test_private_queries_leave_only_a_reason_and_the_catalogs_codes_survive(write, log):
    path = write("log.jsonl", [{"query": query, "sku": "1"} for query in [*PRIVATE, *ORDINARY]])
    rows = log(path, codes=["9780306406157", "M-212-555-0188"])
    assert rows["dropped"].to_list() == [*PRIVATE.values(), *[None] * len(ORDINARY)]
    assert set(rows.head(len(PRIVATE)).select("query", "text", "url", "number").rows()) == {(None,) * 4}


@given(st.from_regex(r"[3-6][0-9]{13}[1-9]", fullmatch=True), st.sampled_from(["", " ", "-", "."]))
def test_a_card_number_is_found_however_it_is_grouped(start, gap):
    digits = start + luhn.calc_check_digit(start)
    assert personal_numbers(f"pay {gap.join(digits[n : n + 4] for n in range(0, 16, 4))} now") == [digits]
