import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickalign.errors import UserError
from clickalign.quantities.facts import QuantityFacts
from clickalign.quantities.finder import QuantityFinder
from clickalign.quantities.values import number_of

TITLES = [
    "Acme 18-Volt Drill",
    "Acme 12-Volt Saw",
    "3/4 in. Ball Valve",
    "1-1/2 in. Elbow",
    "30 in. Vanity",
    "4 ft. Shop Light",
    "2 in. x 4 in. x 8 ft. Stud",
]


@pytest.fixture(scope="module")
def shop(finder_of):
    units = {"price": None, "weight": "kg", "width": "cm", "height": "in", "rating": None}
    return finder_of(units, {"item": TITLES, "brand": ["3M", "Acme"], "size": ["2.5 mm", "4 mm"]})


@pytest.fixture(scope="module")
def german(finder_of):
    return finder_of({"preis": "EUR", "gewicht": "g", "breite": "cm"}, {"item": ["Akku 18 V"]}, "de")


def read(finder, query, slots=()):
    return [(query[q.start : q.end], q.relation, q.min, q.max, q.unit) for q in finder.find(query, slots)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("drill under $50", ("under $50", "price", None, 50, "USD")),
        ("Drill UNDER 49.99", ("UNDER 49.99", "price", None, 49.99, None)),
        ("saw 20-40 dollars", ("20-40 dollars", "price", 20, 40, "USD")),
        ("saw $20 - $40", ("$20 - $40", "price", 20, 40, "USD")),
        ("saw $20-$40", ("$20-$40", "price", 20, 40, "USD")),
        ("saw 20 to 40 bucks", ("20 to 40 bucks", "price", 20, 40, "USD")),
        ("saw between 40 and 20", ("between 40 and 20", "price", 20, 40, None)),
        ("tv not more than $1,299.99", ("not more than $1,299.99", "price", None, 1299.99, "USD")),
        ("tv <$2k", ("<$2k", "price", None, 2000, "USD")),
        ("tv 50$ or less", ("50$ or less", "price", None, 50, "USD")),
        ("tv with a price of at least 30", ("price of at least 30", "price", 30, None, None)),
        ("tv cheaper than 300", ("cheaper than 300", "price", None, 300, None)),
        ("$20 high chair", ("$20", "price", 20, 20, "USD")),
        ("tent under 2 lbs", ("under 2 lbs", "weight", None, 0.90718474, "kilogram")),
        ("tent lighter than 3", ("lighter than 3", "weight", None, 3, "kilogram")),
        ("desk 30 inch wide", ("30 inch wide", "width", 76.2, 76.2, "centimeter")),
        ("desk taller than 3 ft", ("taller than 3 ft", "height", 36, None, "inch")),
        ("desk 30 inch", ("30 inch", None, 30, 30, "inch")),
        ("desk 4 stars and up", ("4 stars and up", "rating", 4, None, "star")),
        ("desk rated over 4.5", ("rated over 4.5", "rating", 4.5, None, None)),
        ("18v drill", ("18v", None, 18, 18, "volt")),
        ("18-Volt drill", ("18-Volt", None, 18, 18, "volt")),
        ('3/4" valve', ('3/4"', None, 0.75, 0.75, "inch")),
        ("1 1/2 in. elbow", ("1 1/2 in.", None, 1.5, 1.5, "inch")),
        ("1½ elbow", ("1½", None, 1.5, 1.5, None)),
        ("İ 30 in vanity", ("30 in", None, 30, 30, "inch")),
        ("2x4 stud", ("2x4", None, None, None, None)),
        ("rug 5ft by 8ft", ("5ft by 8ft", None, None, None, "foot")),
        ("toy under 3", ("under 3", None, None, 3, None)),
    ],
)
def test_english_quantities(shop, query, expected):
    assert read(shop, query) == [expected]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("schuhe unter 49,99 €", ("unter 49,99 €", "preis", None, 49.99, "EUR")),
        ("sofa bis 1.200 euro", ("bis 1.200 euro", "preis", None, 1200, "EUR")),
        ("sofa bis 500", ("bis 500", "preis", None, 500, "EUR")),
        ("von 20 bis 40 Euro", ("von 20 bis 40 Euro", "preis", 20, 40, "EUR")),
        ("zelt leichter als 1,5 kg", ("leichter als 1,5 kg", "gewicht", None, 1500, "gram")),
        ("tisch über 2 m breit", ("über 2 m breit", "breite", 200, None, "centimeter")),
        ("sofa unter $500", ("unter $500", None, None, 500, "USD")),
    ],
)
def test_german_quantities(german, query, expected):
    assert read(german, query) == [expected]


@pytest.mark.parametrize(
    "query",
    [
        "xbox 360",
        "fifa 12",
        "air max 90",
        "oil 5w-30",
        "kohler k5871-1a",
        "t-45 bit",
        "part 754-0754",
        "2 in 1 laptop",
        "24/7 camera",
        "12/2 cable",
        "4k tv",
        "games for up to 4 players",
    ],
)
def test_model_numbers_and_counts_are_no_quantities(shop, query):
    assert read(shop, query) == []


@pytest.mark.parametrize(
    ("query", "label", "value", "kept"),
    [
        ("3m tape", "brand", "3M", False),
        ("127 hours", "item", "127 Hours", False),
        ("xbox 360 in black", "item", "Xbox 360", False),
        ("2.5 mm hook", "size", "2.5 mm", True),
        ("18 volt drill", "item", "Acme 18-Volt Drill", True),
    ],
)
def test_a_name_is_no_quantity_and_a_size_is_one(shop, query, label, value, kept):
    text = " ".join(query.split()[: len(value.split())])
    slot = {"slot": label, "start": 0, "end": len(text), "text": text, "value": value}
    assert read(shop, query)
    assert bool(read(shop, query, [slot])) == kept


def test_years_are_left_to_a_domain_s_date(finder_of):
    finder = finder_of({"price": None}, {}, dates=["year"])
    assert read(finder, "between 1990 and 2000") == []
    assert read(finder, "under 2000") == [("under 2000", "price", None, 2000, None)]


def test_a_sign_of_several_currencies_is_the_catalog_s(finder_of):
    assert read(finder_of({"price": "CAD"}, {}), "under $5") == [("under $5", "price", None, 5, "CAD")]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("18v", "18-Volt"),
        ("40 volts", "40-Volt"),
        ('.75"', "3/4 in."),
        ("3/4", "3/4 in."),
        ("1.5 inch", "1-1/2 in."),
        ("48 inch", "4 ft."),
        ("2x4", "2 in. x 4 in."),
        ("2 x 4 x 8", "2 in. x 4 in. x 8 ft."),
    ],
)
def test_a_quantity_is_spelled_as_the_catalog_does(shop, query, expected):
    (quantity,) = shop.find(query)
    assert shop.spellings(quantity) == [(expected, 1.0)]


@pytest.mark.parametrize(
    ("value", "number"),
    [("1.5", 1.5), ("1,200 g", 1.2), ("-2 kg", -2), ("3 ft", None), ("heavy", None), ("nan", None)],
)
def test_a_catalog_s_value_is_converted_to_its_relation_s_unit(shop, value, number):
    assert number_of(value, "weight", shop) == number


@pytest.mark.parametrize("code", ["en", "de"])
@pytest.mark.parametrize(("other", "number"), [("59,99", 1250), ("59.99", 1.25)])
def test_a_relation_s_other_values_tell_its_decimal_mark(finder_of, code, other, number):
    finder = finder_of({"size": None}, {"size": ["1.250", other]}, code)
    assert (number_of("1.250", "size", finder), number_of(other, "size", finder)) == (number, 59.99)


def test_a_relation_has_its_values_unit(finder_of):
    finder = finder_of({"runtime": None}, {"runtime": ["PT2H1M", "PT95M", "5400 second"]})
    assert read(finder, "under 2 hours") == [("under 2 hours", "runtime", None, 120, "minute")]


def test_an_unknown_unit_is_refused(finder_of):
    with pytest.raises(UserError, match=r"domain\.relations\.weight\.unit"):
        finder_of({"weight": "handfuls"}, {})


def test_a_model_with_no_stored_words_reads_by_its_language(shop, german):
    for finder, query, price in ((shop, "under 50", "price"), (german, "unter 50", "preis")):
        old = QuantityFinder(finder.domain, finder.speech, QuantityFacts())
        assert read(old, query) == [(query, price, None, 50, None)]


PIECES = [
    "under ",
    "between ",
    " and ",
    "$",
    "€",
    "1",
    "0",
    "25",
    "/",
    ".",
    ",",
    "-",
    "x",
    " ",
    "in",
    "k",
    "½",
    "٣",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join))
def test_quantities_are_ordered_stretches_of_any_query(shop, query):
    done = 0
    for quantity in shop.find(query):
        assert done <= quantity.start < quantity.end <= len(query)
        assert quantity.min is None or quantity.max is None or quantity.min <= quantity.max
        json.dumps([quantity.to_dict(), shop.spellings(quantity)], allow_nan=False)
        done = quantity.end


@given(
    st.integers(1, 9999), st.sampled_from([("g", 0.001), ("kg", 1), ("lb", 0.45359237), ("oz", 0.0283495231)])
)
def test_a_weight_in_any_unit_reaches_the_relation_s(shop, number, unit):
    (quantity,) = shop.find(f"tent under {number} {unit[0]}")
    assert (quantity.relation, quantity.max) == ("weight", pytest.approx(number * unit[1]))
