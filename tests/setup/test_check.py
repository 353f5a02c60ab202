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
    assert "(rare queries) a.example/…" in printed
    assert "1 set aside, private: e-mail address (first: log.csv, line 4)" in printed
    assert "1 more have no name" in printed and "always missed: colour" in printed
    assert "jo@" not in printed


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("domain.relations.brand.path=note", 'The path of "brand" reaches no value'),
        ("domain.relations.brand.kind=date", "four-digit year"),
        ("domain.urls=brand", "No click reaches the catalog"),
        ("domain.urls=[]", "No click reaches the catalog, and no query is one of the seeds"),
        ("min_clicks=50", "No query has 50 clicks"),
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


ROWS = [f"{n},Arc {n},Nike,,https://a.example/{n}" for n in range(40)]
CLICKS = [f"arc {n},https://a.example/{n},2" for n in range(40)]


@pytest.fixture
def checked(config, write, capsys):
    """What `check` prints for a sound catalog and log with more rows, or other settings."""

    def check(rows=(), clicks=(), settings=()):
        write("products.csv", "\n".join(["sku,name,brand,note,url", *ROWS, *rows]))
        write("log.csv", "\n".join(["query,url,clicks", *CLICKS, *clicks]))
        main(["check", config, *(f"--set={setting}" for setting in settings)])
        return capsys.readouterr().out

    return check


def test_sound_inputs_get_no_warning(checked):
    printed = checked(settings=["domain.aliases={NIKE: swoosh, '7': lucky}"])
    assert "No fault found" in printed and "Warning" not in printed


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"clicks": ["help,https://a.example/help,900"]}, "Only 8% of the clicks reach the catalog"),
        ({"clicks": ["arc,https://a.example/1,many"]}, "1 of the click log's 41 rows cannot be read"),
        ({"clicks": [",https://a.example/1,1"] * 40}, "50% of the log's rows have no query"),
        ({"rows": ["41"]}, "1 of the catalog's 41 rows cannot be read"),
        ({"rows": [f"{n},?,Nike" for n in range(40, 50)]}, "10 of 50 have no name that a query could hold"),
        ({"rows": [f"{n},Dash {n},Nike" for n in range(9)]}, "9 ids, such as 0, 1, 2, are each in rows"),
        ({"rows": [f"{n},Dash {n},Nike|Puma" for n in range(40, 50)]}, 'Values of "brand" look like lists'),
        (
            {"settings": ["domain.aliases={swoosh: Nike}"]},
            "domain.aliases names nothing in the catalog: swoosh",
        ),
        ({"settings": ["domain.popularity=brand"]}, "The popularity (brand) has no figure"),
        ({"settings": ["domain.relations.brand.kind=number"]}, 'Most values of the number "brand" have no'),
        ({"settings": ["domain.urls=[]", "domain.center.seeds='{}'"]}, "No click is on an id or page"),
    ],
)
def test_check_warns_when_much_is_lost(checked, change, warning):
    printed = checked(**change)
    assert f"Warning: {warning}" in printed and "No fault found" not in printed


def test_check_shows_no_rare_word_path_or_parameter(checked):
    rare = ["order for zqname,https://a.example/orders/zqpath,2", "help,https://a.example/help?t=zqtoken,30"]
    printed = checked(clicks=rare)
    assert "zq" not in printed and "a.example/help" in printed


def test_check_fails_without_java(config, monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(SystemExit, match="No Java was found"):
        main(["check", config])
