"""What `init` makes of a table's columns, and of shops' own exports."""

import csv
import io
from itertools import pairwise

import pytest

from clickalign.config.sources import ClickSource, GraphSource
from clickalign.formats.files import Share
from clickalign.formats.graph_files import GraphInput
from clickalign.setup.domain_draft import Hints
from clickalign.setup.draft import draft_config
from clickalign.setup.sample import entity_names, entity_urls, follow

FIRST = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
PEOPLE = [f"{first} {last}" for first in FIRST for last in ("Lee", "Park", "Shaw", "Vega")]
ROWS = range(120)


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


@pytest.fixture
def draft(write):
    def of(catalog, queries=("q",), page="1"):
        log = write("log.csv", table([("query", "url"), *((query, page) for query in queries)]))
        return draft_config(GraphSource(path=str(catalog)), ClickSource(path=log), Hints())

    return of


@pytest.fixture
def with_columns(write, draft):
    """A draft for a table that has an id, a name and these columns, each a function of the row's number."""

    def of(columns, **log):
        columns = {"id": str, "name": "Blue Moon {}".format} | columns
        rows = [[cell(n) for cell in columns.values()] for n in ROWS]
        return draft(write("catalog.csv", table([columns, *rows])), **log)

    return of


def values(found, relation):
    return set(follow(found.triples, found.domain, found.domain.relations[relation].path)["end"])


@pytest.mark.parametrize(
    ("header", "popular"),
    [
        *[(header, True) for header in ("ratings_count", "numVotes", "weeks_on_list", "Units sold")],
        *[
            (header, False)
            for header in ("vote_average", "sales_rank", "page_count", "Allow customer reviews?")
        ],
    ],
)
def test_popularity_is_a_count_of_people(with_columns, header, popular):
    assert with_columns({header: lambda n: f"{n * 37:,}"}).domain.popularity == (header if popular else None)


def test_a_column_keeps_its_name_and_only_people_are_persons(with_columns):
    roles = {name: lambda n: PEOPLE[n % 24] for name in ("authors", "illustrator", "publisher", "color")}
    domain = with_columns(roles | {"item_type": lambda n: FIRST[n % 6]}).domain
    groups = {name: relation.group for name, relation in domain.relations.items()}
    assert groups == dict.fromkeys(["author", "illustrator"], "person") | dict.fromkeys(
        ["publisher", "color", "item_type"]
    )


@pytest.mark.parametrize(
    ("header", "cells", "split"),
    [
        ("band", ["Ann Lee|Bo Park", *PEOPLE * 5], "|"),
        ("authors", [f"{one}/{other}" for one, other in pairwise(PEOPLE)], "/"),
        ("author", [", ".join(reversed(name.split())) for name in PEOPLE], None),
        ("band", ["AC/DC", "Earth, Wind & Fire", "Love | Hate", *PEOPLE * 5], None),
        ("categories", ["Men > Tops, Sale > Tops", "Sale > Hats", "Men > Hats"], [",", ">"]),
        ("category", ["Food > Coffee, Tea", "Food > Fruit"], ">"),
        ("category", ["Audio/Video", "Toys", "Books"], None),
    ],
)
def test_lists_and_paths_are_split_and_names_are_not(with_columns, header, cells, split):
    assert with_columns({header: lambda n: cells[n % len(cells)]}).graph.split.get(header) == split


@pytest.mark.parametrize(
    ("columns", "relation", "unit"),
    [
        ({"price": "${}.99".format}, "price", "USD"),
        ({"price": "{},50 EUR".format}, "price", "EUR"),
        ({"price": lambda n: n + 1900, "currency": lambda _: "SEK"}, "price", "SEK"),
        ({"price": lambda n: f"{'$€'[n % 2]}{n}"}, "price", None),
        ({"price_min": str}, "price_min", None),
        ({"Weight (kg)": "{}.5".format}, "weight", "kg"),
        ({"Nettogewicht": "{},5 kg".format}, "nettogewicht", "kg"),
        ({"length": "{} cm".format}, "length", "cm"),
    ],
)
def test_amounts_are_numbers_with_their_unit(with_columns, columns, relation, unit):
    found = with_columns(columns).domain.relations[relation]
    assert (found.kind, found.unit) == ("number", unit)


def test_a_title_is_a_second_name_only_if_it_rewords_the_first(with_columns):
    assert with_columns({"title": "Blue Moon {} - Gift Box".format}).domain.names == ["name", "title"]
    domain = with_columns({"title": lambda n: ["Head Chef", "Line Cook"][n % 2]}).domain
    assert (domain.names, list(domain.relations)) == (["name"], ["title"])


def test_the_central_noun_is_what_the_queries_call_the_thing(with_columns):
    queries = [f"who wrote the poem blue moon {n}" for n in range(12)]
    assert with_columns({}, queries=queries).domain.center.name == "poem"
    assert with_columns({}, queries=queries[:3]).domain.center.name == "item"


def test_each_column_left_out_has_its_reason(with_columns):
    columns = {"In stock?": lambda n: n % 2, "blurb": "one two three four five six seven {}".format}
    found = with_columns(columns | {"spare": lambda _: "", "body_style": lambda n: FIRST[n % 6]})
    assert found.left_out == {"In stock?": "stock, tax or shipping", "blurb": "prose", "spare": "empty"}


EXPORTS = {
    "shopify.csv": """\
Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Inventory Qty,Variant Price
arc,Arc Tee,Color,Red,Size,S,ARC-1,4,10
arc,,,Blue,,M,ARC-2,5,12
cap,Dash Cap,Title,Default Title,,,CAP-1,6,8
sock,Flow Sock,Size,S,,,SOCK-1,7,3
""",
    "woocommerce.csv": """\
ID,Type,SKU,Name,Parent,Stock,Regular price,Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)
arc,variable,ARC-1,Arc Tee,,4,,Color,"Red, Blue",Size,"S, M"
2,variation,ARC-2,Arc Tee - Blue,ARC-1,5,12,Color,Blue,Size,
3,variation,ARC-3,Arc Tee - Red,id:arc,5,10,Color,Red,Size,
4,simple,CAP-1,Dash Cap,,6,8,,,,
5,simple,SOCK-1,Flow Sock,,7,3,Size,S,,
""",
    "magento.csv": """\
sku,product_type,name,qty,price,additional_attributes,configurable_variations
ARC-1,simple,Arc Tee-S-Red,4,10,"has_options=0,size=S,color=Red",
ARC-2,simple,Arc Tee-M-Blue,5,12,"has_options=0,size=M,color=Blue",
arc,configurable,Arc Tee,0,10,has_options=1,"sku=ARC-1,size=S,color=Red|sku=ARC-2,size=M,color=Blue"
CAP-1,simple,Dash Cap,6,8,has_options=0,
SOCK-1,simple,Flow Sock,7,3,"has_options=0,size=S",
""",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_products_with_their_variants_options_and_codes(write, draft, name):
    found = draft(write(name, EXPORTS[name]), page="arc")
    domain, triples = found.domain, found.triples
    assert {each.removeprefix("regular_") for each in domain.relations} == {"color", "size", "price"}
    assert (values(found, "color"), values(found, "size")) == ({"Red", "Blue"}, {"S", "M"})
    assert set(entity_names(triples, domain)["name"]) == {"Arc Tee", "Dash Cap", "Flow Sock"}
    assert set(follow(triples, domain, domain.codes).filter(end="ARC-2")["start"]) == {"arc"}

    [reader] = GraphInput(found.graph, domain).readers()
    line_by_line = [row for frame in reader.read(Share(block_bytes=30)) for row in frame.rows()]
    whole = [row for frame in reader.read(Share()) for row in frame.rows()]
    assert {row[:3] for row in line_by_line} == {row[:3] for row in whole}


def test_a_click_on_a_variant_reaches_its_product(write, draft):
    found = draft(write("magento.csv", EXPORTS["magento.csv"]))
    product = entity_names(found.triples, found.domain).filter(entity="arc")["entity"]
    assert set(entity_urls(found.triples, found.domain, product)) == {"arc", "ARC-1", "ARC-2"}


@pytest.mark.parametrize(
    "name",
    [
        "shopify-bicycles.csv",
        "woocommerce.csv",
        "magento-luma.csv.gz",
        "bagisto.csv",
        "bagisto.xlsx",
        "google-merchant-rss.xml",
        "google-retail-products.json",
    ],
)
def test_vendors_own_samples_give_colour_size_and_price(shared_data, draft, name):
    relations = draft(shared_data / "formats/shops" / name).domain.relations
    assert {"color", "size"} <= relations.keys()
    assert {relation.kind for each, relation in relations.items() if each.endswith("price")} == {"number"}
    assert not [each for each in relations if any(word in each for word in ("sku", "stock", "tax", "qty"))]
