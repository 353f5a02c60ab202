"""The ready configs, on small made-up files in the public formats."""

import json
from pathlib import Path

import polars as pl
import pytest

from clickalign.cli import main
from clickalign.config.loading import load_config
from clickalign.setup.sample import entity_names, entity_urls, follow, sample_graph

CONF = Path(__file__).parents[2] / "conf"
FILM, DIRECTOR = "https://www.imdb.com/title/tt1/", "https://www.imdb.com/name/nm1/"
ORCAS = [
    ("paper moon ann lee", FILM),
    ("who plays addie in paper moon", FILM),
    ("who directed paper moon", DIRECTOR),
]
IMDB = {
    "title.basics": [
        "tconst titleType primaryTitle originalTitle startYear runtimeMinutes genres",
        "tt1 movie Paper_Moon Paper_Moon 1973 102 Comedy,Drama",
        'tt2 tvEpisode "Pilot "Pilot \\N \\N \\N',
    ],
    "name.basics": ["nconst primaryName", "nm1 Ann_Lee", "nm2 Bo_Park"],
    "title.akas": ["titleId title region", "tt1 Moon_of_Paper GB", "tt1 Papiermond DE"],
    "title.ratings": ["tconst averageRating numVotes", "tt1 8.1 50000"],
    "title.crew": ["tconst directors writers", "tt1 nm1 nm1,nm2"],
    "title.principals": [
        "tconst ordering nconst category characters",
        'tt1 1 nm2 actress ["Addie"]',
        "tt1 2 nm2 producer \\N",
        "tt1 3 nm2 composer \\N",
    ],
}


def snak(value):
    if value[0] == "Q":
        return {
            "datavalue": {"type": "wikibase-entityid", "value": {"numeric-id": int(value[1:]), "id": value}}
        }
    if value[0] == "+":
        return {"datavalue": {"type": "time", "value": {"time": value, "precision": 9}}}
    return {"datavalue": {"type": "string", "value": value}}


def item(id, label, listed=True, **values):
    claims = {name: [{"mainsnak": snak(value), "rank": "normal"}] for name, value in values.items()}
    if "P161" in claims:
        claims["P161"][0]["qualifiers"] = {"P4633": [snak("Addie")]}
    names = {"labels": {"en": {"value": label}}, "aliases": {"en": [{"value": f"{label} (alias)"}]}}
    sitelinks = {"enwiki": {"title": label}} if listed else {}
    return {"type": "item", "id": id, **names, "claims": claims, "sitelinks": sitelinks}


@pytest.fixture
def public_data(write, tmp_path, monkeypatch):
    write("orcas.tsv.gz", "".join(f"{n}\t{query}\tD{n}\t{url}\n" for n, (query, url) in enumerate(ORCAS)))
    for name, rows in IMDB.items():
        write(f"{name}.tsv.gz", "\n".join(rows).replace(" ", "\t").replace("_", " "))
    facts = dict.fromkeys(["P161", "P162", "P58", "P86"], "Q3") | {
        "P57": "Q2",
        "P577": "+1973-00-00T00:00:00Z",
    }
    facts |= dict.fromkeys(["P136", "P364", "P495", "P921", "P166"], "Q4")
    facts |= dict.fromkeys(["P444", "P2130", "P2142", "P2047"], "100")
    items = [
        item("Q1", "Paper Moon", P31="Q11424", P345="tt1", **facts),
        item("Q2", "Ann Lee", P31="Q5", P345="nm1"),
        item("Q3", "Bo Park", P31="Q5"),
        item("Q4", "Drama"),
        item("Q6", "An article", listed=False, P31="Q13442814"),
    ]
    write("latest-all.json.gz", "[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n")
    monkeypatch.setenv("PUBLIC_DATA", str(tmp_path))


def labels(out):
    queries = pl.read_parquet(out / "datasets/slots/*.parquet").select("text", "slots").rows()
    return {text: sorted(slot["slot"] for slot in slots) for text, slots in queries}


@pytest.mark.parametrize("route", ["imdb", "wikidata"])
def test_a_public_route_gives_the_film_its_facts_and_the_clicks_their_entities(public_data, route, capsys):
    main(["check", str(CONF / f"orcas-{route}.yaml")])
    assert "3 rows (100%) reach the catalog" in capsys.readouterr().out
    config = load_config(CONF / f"orcas-{route}.yaml")
    triples = sample_graph(config.graph, config.domain).good
    names = dict(entity_names(triples, config.domain).select("entity", "name").rows())
    assert set(names.values()) - {"Drama"} == {"Paper Moon", "Ann Lee", "Bo Park"}
    expected = {"director": "Ann Lee", "actor": "Bo Park", "character": "Addie", "release_date": "1973"}
    for relation, value in expected.items():
        ways = follow(triples, config.domain, config.domain.relations[relation].path)
        assert ways.select(pl.col("start", "end").replace(names)).rows() == [("Paper Moon", value)]


def test_orcas_with_imdb_gives_labelled_queries(spark, tracking_uri, public_data, tmp_path):
    main(["run", str(CONF / "orcas-imdb.yaml"), "--out", str(tmp_path / "out"), "--until", "label"])
    assert labels(tmp_path / "out")["who plays addie in paper moon"] == ["character", "movie"]
    asked = pl.read_parquet(tmp_path / "out/datasets/implicit/*.parquet").filter(
        text="who directed paper moon"
    )
    assert "director" in asked["relation"]


def test_the_real_wikidata_sample_has_characters_behind_mediators(shared_data, public_data):
    dump = str(shared_data / "formats/wikidata-1000-entities.json.gz")
    config = load_config(CONF / "orcas-wikidata.yaml", {"graph.path": dump})
    triples, domain = sample_graph(config.graph, config.domain).good, config.domain
    assert "Q2345" in entity_names(triples, domain).filter("central", name="12 Angry Men")["entity"]
    assert "Q2345" in follow(triples, domain, domain.relations["character"].path)["start"]
    pages = entity_urls(triples, domain, pl.Series(["Q2345"]))
    assert {"imdb.com/title/tt0050083", "en.wikipedia.org/wiki/12_Angry_Men_(1957_film)"} <= set(pages)


def test_the_real_imdb_tables_are_read_with_no_malformed_row(shared_data, public_data):
    for source in load_config(CONF / "orcas-imdb.yaml").graph:
        path = shared_data / "formats/imdb" / Path(source.path[0]).stem
        rows = sample_graph([source.model_copy(update={"path": [str(path)]})], None).rows
        assert rows["rows"].sum() == len(path.read_text("utf-8").splitlines()) - 1
        assert set(rows["dropped"]) <= {None, "left out by where"}
