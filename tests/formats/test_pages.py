import io
import json

import brotlicffi
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from clickalign.config.domain import Domain
from clickalign.formats import pages
from clickalign.formats.triples import RDF_TYPE, SCHEMA_ORG

DOMAIN = Domain(center={"name": "book", "type": "s:Book"})
URL = "https://books.example/dune"
ITEM = {"@context": "https://schema.org", "@type": "Book", "name": "Dune"}
ITEM |= {"author": {"@type": "Person", "name": "Frank Herbert"}}
BODIES = {
    "json-ld": f'<script type="application/ld+json">{json.dumps(ITEM)}</script>',
    "microdata": '<div itemscope itemtype="https://schema.org/Book"><h1 itemprop="name">Dune</h1>'
    '<p itemprop="author" itemscope itemtype="https://schema.org/Person"><b itemprop="name">Frank Herbert</b>',
    "rdfa": '<div vocab="https://schema.org/" typeof="Book"><h1 property="name">Dune</h1>'
    '<p property="author" typeof="Person"><b property="name">Frank Herbert</b>',
}
BOOK, AUTHOR = "books.example/dune", "Person/frank herbert"
TRIPLES = {
    (BOOK, RDF_TYPE, SCHEMA_ORG + "Book"),
    (BOOK, SCHEMA_ORG + "name", "Dune"),
    (BOOK, SCHEMA_ORG + "url", URL),
    (BOOK, SCHEMA_ORG + "author", AUTHOR),
    (AUTHOR, RDF_TYPE, SCHEMA_ORG + "Person"),
    (AUTHOR, SCHEMA_ORG + "name", "Frank Herbert"),
}


def page(body, url=URL):
    return f'<html><head><link rel="canonical" href="{url}"></head><body>{body}</body></html>'


@pytest.mark.parametrize("syntax", BODIES)
def test_the_three_syntaxes_give_the_same_triples(write, graph, syntax):
    assert graph(write("dune.html", page(BODIES[syntax])), DOMAIN) == (TRIPLES, {})


@pytest.mark.parametrize(("coding", "pack"), [("identity", bytes), ("br", brotlicffi.compress)])
def test_a_warc_record_gives_its_url_to_its_entity(write, graph, coding, pack):
    archive = io.BytesIO()
    writer = WARCWriter(archive)
    for url, status in ((URL, "200 OK"), (URL + "-2", "404 Not Found")):
        headers = StatusAndHeaders(
            status, [("Content-Type", "text/html"), ("Content-Encoding", coding)], protocol="HTTP/1.1"
        )
        payload = io.BytesIO(pack(BODIES["json-ld"].encode()))
        writer.write_record(writer.create_warc_record(url, "response", payload, http_headers=headers))
    assert graph(write("site.warc", archive.getvalue()), DOMAIN) == (TRIPLES, {})


def test_a_records_relative_url_starts_from_the_base(write, graph):
    path = write("books.jsonl", [ITEM | {"url": "/dune"}])
    assert graph(path, DOMAIN, base_url="https://books.example") == (TRIPLES, {})


def test_one_person_on_two_pages_is_one_entity_and_bad_pages_are_counted(write, tmp_path, graph, monkeypatch):
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 1000)
    write("a.html", page(BODIES["json-ld"]))
    write("b.html", page(BODIES["microdata"].replace("Dune", "Dune Messiah"), URL + "-messiah"))
    write("broken.html", page('<script type="application/ld+json">{"name": </script>'))
    write("plain.html", page("Welcome"))
    write("large.html", page(BODIES["json-ld"] + " " * 1000))
    write("logo.png", b"\x89PNG")
    triples, dropped = graph(tmp_path, DOMAIN)
    written = {(book, author) for book, predicate, author in triples if predicate == SCHEMA_ORG + "author"}
    assert written == {(BOOK, AUTHOR), (BOOK + "-messiah", AUTHOR)}
    assert dropped == {"broken page": 1, "page has no schema.org item": 1, "page too large": 1}


def test_every_saved_film_page_gives_a_film_at_its_own_url(shared_data, graph):
    folder = shared_data / "formats/pages/movie"
    triples, dropped = graph(folder, Domain(center={"name": "movie", "type": "s:Movie"}))
    films = {film for film, _, value in triples if value == SCHEMA_ORG + "Movie"}
    ids = {file.stem.rpartition("_")[2].replace("Avatar", "tt0499549") for file in folder.iterdir()}
    assert ({f"imdb.com/title/{each}" for each in ids} - films, dropped) == (set(), {})


def test_a_common_crawl_page_is_read(shared_data, graph):
    triples, dropped = graph(shared_data / "formats/common-crawl-page.warc.gz")
    assert (SCHEMA_ORG + "name", "Escopete") in {triple[1:] for triple in triples} and not dropped


SHOP = Domain(center={"name": "product", "type": "s:Product"})


def values(triples, subject, *steps):
    found = {subject}
    for step in steps:
        found = {
            end for start, predicate, end in triples if start in found and predicate == SCHEMA_ORG + step
        }
    return found


def test_offers_and_properties_of_one_name_stay_with_their_own_products(write, graph):
    def product(name, price):
        offer = {"@type": "Offer", "name": "Default", "priceSpecification": {"price": price}}
        detail = {"@type": "PropertyValue", "name": "Material", "value": f"{name} wool"}
        own = {"@type": "Product", "name": name, "url": f"https://a.example/{name}"}
        return {"@context": SCHEMA_ORG, **own, "offers": offer, "additionalProperty": detail}

    triples, _ = graph(write("shop.jsonl", [product("arc", "10"), product("dash", "20")]), SHOP)
    assert values(triples, "a.example/arc", "offers", "priceSpecification", "price") == {"10"}
    assert values(triples, "a.example/arc", "additionalProperty", "value") == {"arc wool"}
    assert ("a.example/dash", "option.material", "dash wool") in triples


GROUP = {"@type": "ProductGroup", "@id": "#group", "name": "Arc", "url": "https://a.example/arc"}
VARIANTS = [{"@type": "Product", "name": f"Arc {n}", "size": n, "offers": {"price": n}} for n in ("8", "9")]


@pytest.mark.parametrize(
    "items",
    [
        [GROUP | {"hasVariant": VARIANTS}],
        [GROUP, *(variant | {"isVariantOf": {"@id": "#group"}} for variant in VARIANTS)],
    ],
    ids=["nested", "apart"],
)
@pytest.mark.parametrize("domain", [SHOP, None])
def test_a_product_group_is_the_product_and_has_its_variants_values(write, graph, items, domain):
    markup = json.dumps({"@context": SCHEMA_ORG, "@graph": items})
    body = f'<script type="application/ld+json">{markup}</script>'
    triples, _ = graph(write("arc.html", page(body, "https://a.example/arc-8")), domain)
    assert {subject for subject, _, value in triples if value == SCHEMA_ORG + "Product"} == {"a.example/arc"}
    assert values(triples, "a.example/arc", "name") == {"Arc"}
    assert values(triples, "a.example/arc", "size") == {"8", "9"}
    assert values(triples, "a.example/arc", "offers", "price") == {"8", "9"}
    assert "https://a.example/arc-8" in values(triples, "a.example/arc", "url")
