"""`clickalign init` on catalogs and logs of several shapes."""

import csv
import io
from pathlib import Path

import pytest

from clickalign.cli import main
from clickalign.config.loading import PACKAGE, load_config

NAMES = [f"{first} {second}" for first in ("Blue", "Paper", "Silent") for second in ("Moon", "Train", "Road")]
SLUGS = [name.lower().replace(" ", "-") for name in NAMES]


def table(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(","), *rows])
    return text.getvalue()


@pytest.fixture
def init(tmp_path, capsys):
    """Runs init and then check, and gives the config and what they printed."""

    def run(*arguments):
        out = tmp_path / "first.yaml"
        main(["init", *map(str, arguments), "--out", str(out)])
        main(["check", str(out)])
        return load_config(out), capsys.readouterr().out

    return run


@pytest.fixture
def page_log(write):
    return write("log.csv", table("Query,Page", [(s, f"https://www.a.example/p/{s}.html") for s in SLUGS]))


def test_the_shop(init):
    config, printed = init(
        PACKAGE / "examples/shop/products.csv", PACKAGE / "examples/shop/search-console.csv"
    )
    domain, source = config.domain, config.graph[0]
    assert (domain.center.name, domain.names, domain.urls) == ("product", ["product_name"], ["url"])
    assert (source.id, source.split, domain.popularity) == ("sku", {"colors": "|"}, "units_sold")
    kinds = {name: relation.kind for name, relation in domain.relations.items()}
    assert kinds == dict.fromkeys(["audience", "brand", "category", "color", "material"], "name") | {
        "price": "number"
    }
    assert "(87%) reach the catalog" in printed


def test_variant_rows_are_one_product_whose_page_holds_its_handle(init, write, page_log):
    rows = []
    for n, (name, slug) in enumerate(zip(NAMES, SLUGS, strict=True)):
        tags = ["oak, modern", "oak, rustic", "steel, modern", "steel, rustic"][n % 4]
        rows += [(slug, f"{name} | Sale", tags, "Red", f"V{n}1"), (slug, "", "", "Navy", f"V{n}2")]
    config, printed = init(
        write("products.csv", table("Handle,Title,Tags,Look / Color,Variant SKU", rows)), page_log
    )
    source = config.graph[0]
    assert (source.id, source.split) == ("Handle", {"Tags": ","})
    assert source.urls == {"Handle": ["https://a.example/p/{}.html"]}
    assert "Navy, Red" in printed and "(100%) reach the catalog" in printed


def test_clicks_on_ids_are_found_under_any_name_but_a_users(init, write):
    books = [
        {"id": n, "title": name, "authors": [{"name": f"Ann Lee{n % 2}"}]} for n, name in enumerate(NAMES)
    ]
    log = write("log.csv", table("user,search_term,book_id", [(n, "q", n % 5) for n in range(9)]))
    config, printed = init(write("books.jsonl", books), log)
    assert (config.domain.center.name, config.clicks[0].columns.url) == ("book", "book_id")
    assert config.domain.relations["author"].path == ["authors.name"]
    assert "(100%) reach the catalog" in printed


def test_the_names_need_no_usual_column_and_the_log_may_hold_paths(init, write):
    rows = [(name, "Motown", f"https://a.example/t/{slug}") for name, slug in zip(NAMES, SLUGS, strict=True)]
    log = write("log.csv", table("query,page_path", [(slug, f"/t/{slug}") for slug in SLUGS]))
    config, printed = init(write("music.csv", table("track,label,url", rows)), log)
    assert (config.domain.center.name, config.clicks[0].base_url) == ("track", "https://a.example")
    assert "(100%) reach the catalog" in printed


def test_an_edge_list_gives_its_central_type_and_a_phrase(init, write):
    facts = [("p", "type", "Person"), ("p", "name", "Ann Lee")]
    for slug, name in zip(SLUGS, NAMES, strict=True):
        facts += [(slug, "type", "Book"), (slug, "name", name), (slug, "edited_by", "p")]
    log = write("log.csv", table("query,item_id", zip(NAMES, SLUGS, strict=True)))
    config, _ = init(write("graph.csv", table("source,relation,target", facts)), log)
    assert config.domain.center.type == ["Book"]
    assert "edited by {}" in config.domain.relations["editor"].phrases


def test_a_config_is_not_replaced_unless_asked(write, page_log):
    out = write("mine.yaml", "kept")
    arguments = ["init", write("a.csv", table("name", zip(NAMES))), page_log, "--out", out]
    with pytest.raises(SystemExit, match="add --force"):
        main(arguments)
    assert Path(out).read_text() == "kept"
    main([*arguments, "--force"])
    assert load_config(out).domain.names == ["name"]


def test_a_flat_film_catalog(init, shared_data):
    config, _ = init(shared_data / "formats/imdb5000-catalog.csv", shared_data / "movies/clicks/replayed.tsv")
    relations = config.domain.relations
    assert "directed by {}" in relations["director"].phrases
    assert relations["actor"].path == ["actor_1_name", "actor_2_name", "actor_3_name"]
    assert config.graph[0].split == {"genres": "|", "plot_keywords": "|"}


def test_freebase_gives_paths_through_its_mediators(init, shared_data):
    config, _ = init(shared_data / "formats/freebase-30k-films.nq.gz", shared_data / "formats/orcas-1000.tsv")
    assert config.domain.relations["actor"].path == ["/film/film/starring / /film/performance/actor"]
    assert config.domain.urls == []
