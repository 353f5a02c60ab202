"""`clickalign check`, and the faults that `clickalign run` finds before Spark starts."""

import pytest

from clickalign.cli import main

CONFIG = """
graph: {path: products.csv, id: sku}
clicks: {path: log.csv}
domain:
  center: {name: product, type: product}
  names: name
  urls: url
  relations:
    brand: {path: brand}
"""


@pytest.fixture
def config(write):
    write("products.csv", "sku,name,brand,note,url\n1,Arc,Nike,,https://a.example/1\n2,,Puma,,\n")
    rows = ["arc,http://www.a.example/1/,3", "opening hours,https://a.example/help,1", "jo@mail.example,x,9"]
    write("log.csv", "\n".join(["query,url,clicks", *rows]))
    return write("config.yaml", CONFIG)


def test_check_shows_what_reaches_the_catalog_and_what_does_not(config, write, capsys):
    labelled = write("a.conll", "red B-colour\nnike B-brand\n")
    main(["check", config, "--set", f"evaluate.sets.own={labelled}"])
    printed = " ".join(capsys.readouterr().out.split())
    assert "1 rows (50%) reach the catalog, with 75% of the clicks" in printed
    assert "opening hours a.example/help" in printed
    assert "1 set aside, private: e-mail address (first: log.csv, line 4)" in printed
    assert "1 more have no name" in printed and "always missed: colour" in printed
    assert "jo@" not in printed


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("domain.relations.brand.path=note", 'The path of "brand" reaches no value'),
        ("domain.relations.brand.kind=date", "four-digit year"),
        ("domain.urls=brand", "No click reaches the catalog"),
        ("clicks.columns.clicks=query", "100% of the click log is malformed"),
    ],
)
def test_check_fails_on_what_would_spoil_a_run(config, setting, message):
    with pytest.raises(SystemExit, match=message):
        main(["check", config, "--set", setting])


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("graph.path=nowhere.csv", "nowhere.csv does not exist"),
        ("clicks.path=nowhere.csv", "nowhere.csv does not exist"),
        (
            "clicks.columns.url=Target",
            'no column "Target"; it has query, url, clicks. Set clicks.columns.url',
        ),
        ("domain.relations.brand.path=maker", 'no column "maker".*Set domain.relations.brand.path'),
        ("domain.popularity=sold", 'no column "sold".*Set domain.popularity'),
        ("domain.urls=link", 'no column "link".*Set domain.urls'),
    ],
)
def test_a_missing_file_or_column_stops_a_run_before_anything_is_written(config, tmp_path, setting, message):
    with pytest.raises(SystemExit, match=message):
        main(["run", config, "--out", str(tmp_path / "out"), "--set", setting])
    assert not (tmp_path / "out").exists()


def test_a_run_stops_when_too_many_catalog_rows_are_malformed(spark, tracking_uri, config, write, tmp_path):
    rows = [f"{n},Arc {n},Nike,,https://a.example/{n}" for n in range(9)]
    write("products.csv", "\n".join(["sku,name,brand,note,url", *rows, "9"]))
    with pytest.raises(SystemExit, match=r"1 of 10 rows .* malformed.*products.csv.*line 11"):
        main(["run", config, "--out", str(tmp_path / "out")])
