import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clickalign.formats.joined import as_listed
from clickalign.text.pages import PageRule
from clickalign.text.urls import canonical_url

SITE = "https://www.shop.example"


def reached(clicked, *listed):
    """The position among the `listed` URLs of the one that the click reaches."""
    urls = [canonical_url(SITE + url) for url in listed]
    found = as_listed(pl.Series([canonical_url(SITE + clicked)]), pl.Series(urls))[0]
    return found and urls.index(found)


@pytest.mark.parametrize(
    "clicked",
    [
        "/products/boot?_pos=1&_sid=0d21&_ss=r",
        "/products/boot/?variant=4&country=US#reviews",
        "/collections/winter/products/boot",
        "/en-gb/products/boot",
        "/us/en/collections/all/products/boot;jsessionid=abc?x=1",
    ],
)
@pytest.mark.parametrize("form", ["/products/{}", "/products/{}?currency=USD&feed=1", "/de/products/{}"])
def test_other_parameters_a_locale_and_a_collection_leave_the_page_the_same(clicked, form):
    assert reached(clicked, form.format("cap"), form.format("boot")) == 1


@pytest.mark.parametrize("clicked", ["/blog/products/boot", "/products/boot/reviews", "/tv/products/boot"])
def test_another_path_is_another_page(clicked):
    assert reached(clicked, "/products/cap", "/products/boot") is None


@pytest.mark.parametrize("name", ["ref", "id", "sid", "token"])
def test_a_parameter_counts_where_the_catalog_needs_it(name):
    listed = [f"/item.php?lang=fr&{name}={n}" for n in range(3)]
    assert reached(f"/item.php?{name}=2&lang=de&from=mail", *listed) == 2
    assert reached(f"/item.php?{name}=7", *listed) is None


def test_a_lone_url_needs_its_parameters():
    assert [reached(f"/watch?v={v}&t=5", "/about", "/watch?v=a") for v in "ab"] == [1, None]


def test_the_closest_listed_page_wins():
    listed = ["/p/cap", "/p/boot?variant=1", "/p/boot?variant=2", "/fr/p/cap"]
    clicked = ["/p/cap?variant=9", "/p/boot?variant=2", "/p/boot", "/fr/p/cap", "/it/p/cap"]
    assert [reached(url, *listed) for url in clicked] == [0, 2, 1, 3, 0]


def test_unlisted_pages_differ_by_their_parameters_but_not_by_the_visit():
    page = PageRule().unlisted
    assert page("a.example/film?id=7") != page("a.example/film?id=8")
    assert page("a.example/film?_pos=2&id=7&password=x&sessionid=1") == "a.example/film?id=7"


@pytest.mark.parametrize(
    ("url", "canonical"),
    [
        ("http://jo:secret@m.shop.example/p;jsessionid=abc?id=7&utm_source=x#top", "shop.example/p?id=7"),
        ("https://shop.example/#/account?b=2&a=1", "shop.example#/account?a=1&b=2"),
        ("/p/boot/?b=x%26y", "/p/boot?b=x%26y"),
        ("https://a.example/wiki/Why?_(song)", "a.example/wiki/Why%3F_(song)"),
        ("https://a.example/wiki/Why%3F_%28song%29", "a.example/wiki/Why%3F_(song)"),
        ("SK-1000", "SK-1000"),
    ],
)
def test_a_url_has_one_spelling(url, canonical):
    assert canonical_url(url) == canonical


@given(
    st.lists(st.from_regex(r"/(de/)?[ab](\?[xy]=[12](&z=[12])?)?", fullmatch=True), min_size=1, unique=True)
)
def test_different_listed_urls_are_reached_each_by_itself_or_by_one_of_its_path(listed):
    for url in listed:
        assert listed[reached(url, *listed)].partition("?")[0] == url.partition("?")[0]
