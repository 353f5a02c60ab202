import json
import shutil

import pytest

from clickalign.cli import main


@pytest.fixture
def exported(shop_run, tmp_path):
    run = shutil.copytree(shop_run, tmp_path / "run", symlinks=True)
    aliases = [{"text": "cosy, => #top\\", "value": "Hoodies"}]
    (run / "model/fixes.json").write_text(json.dumps({"aliases": aliases, "never_match": ["raincoat"]}))

    def export(format, name):
        main(["export", "--run", str(run), "--format", format, "--out", str(tmp_path / format)])
        return (tmp_path / format / name).read_text()

    return export


def test_solr_rules_hold_what_was_learned_and_configured_and_nothing_refused(exported):
    rules = exported("solr", "synonyms.txt").splitlines()
    assert {
        "tnf => tnf, the north face",
        "trainers => trainers, sneakers",
        "cosy top => cosy top, hoodies",
    } <= set(rules)
    assert not any(rule.startswith("raincoat") for rule in rules)


def test_querqy_rules(exported):
    assert "rucksack =>\n  SYNONYM: backpacks\n" in exported("querqy", "rules.txt")


def test_opensearch_loads_the_rules_and_finds_by_them(exported, opensearch):
    analysis = {
        "filter": {
            "learned": {"type": "synonym_graph", "synonyms": exported("solr", "synonyms.txt").splitlines()}
        },
        "analyzer": {"queries": {"tokenizer": "standard", "filter": ["lowercase", "learned"]}},
    }
    text = {"type": "text", "analyzer": "standard", "search_analyzer": "queries"}
    documents = {"1": {"text": "Hoodies by The North Face"}, "2": {"text": "Backpacks by Nike"}}
    index = opensearch(
        {"settings": {"analysis": analysis}, "mappings": {"properties": {"text": text}}}, documents
    )
    for query, expected in {"TNF": "1", "rucksack": "2"}.items():
        assert [
            hit["_id"] for hit in index.search({"query": {"match": {"text": query}}})["hits"]["hits"]
        ] == [expected]
