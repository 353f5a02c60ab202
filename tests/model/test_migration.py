"""shop-0.1.0.tar.xz has the bundled shop's first 60 products, with a few names changed to awkward ones.

Beside the inputs are the run folder that 0.1.0 wrote of them, and its parses of the log's queries.
"""

import json
import tarfile
from pathlib import Path

import pandas as pd
import pytest

from clickalign import Parser
from clickalign.cli import main
from clickalign.commands.run import run_config
from clickalign.serve.pyfunc import _load_pyfunc

AWKWARD = {
    "navy aero 2.5": "Aero 2.5",
    "navy aero 25": "Aero 25",
    "navy aero 25+++": "Aero 25+++",
    "backpacks by los and bar": "Łoś & Bär",
    "backpacks by łoś & baer": "Łoś & Bär",
}


@pytest.fixture
def old(tmp_path):
    with tarfile.open(Path(__file__).with_name("shop-0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "run"


def last_values(parser):
    return {query: parser.parse(query)["slots"][-1]["value"] for query in AWKWARD}


def test_parses_stay_the_same_but_for_the_names_that_shared_a_key(old):
    def gist(parse):
        slots = [
            [slot[key] for key in ("slot", "start", "end", "value", "entity")] for slot in parse["slots"]
        ]
        return slots, set(parse["explicit"]), set(parse["implicit"])

    parser, lines = Parser.load(old / "model"), (old.parent / "parses.jsonl").read_text().splitlines()
    parses = [parse for parse in map(json.loads, lines) if "aero 2" not in parse["query"]]
    same = sum(gist(parse) == gist(parser.parse(parse["query"])) for parse in parses)
    assert len(parses) > 200 and same >= 0.97 * len(parses)


def test_each_name_gets_a_key_of_its_own(old):
    assert last_values(Parser.load(old / "model")) == AWKWARD


def test_the_commands_open_the_run(old, capsys):
    def printed(*arguments):
        main(list(map(str, arguments)))
        return capsys.readouterr().out

    assert "89.99" in printed("ask", "--model", old / "model", "how much is aero 2.5")
    explained = json.loads(printed("explain", "--run", old, "--format", "json", "aero 2.5 backpacks"))
    assert explained["log"]["logged_as"] == "aero 2.5 backpacks"
    assert "Backpacks" in printed("fix", "--model", old / "model", "alias", "rucksack", "Backpacks")
    printed("export", "--run", old, "--format", "jsonl", "--out", old.parent / "export")
    assert "backpacks" in (old.parent / "export/train.jsonl").read_text()
    predicted = _load_pyfunc(str(old / "model")).predict(pd.DataFrame({"query": ["aero 2.5"]}))
    assert predicted["slots"][0][0]["value"] == "Aero 2.5"


def test_a_rerun_writes_the_new_format_and_keeps_the_fixes(old, spark, tracking_uri):
    main(["fix", "--model", str(old / "model"), "alias", "rucksack", "Backpacks"])
    run_config(old.parent / "config.yaml", str(old), [])
    assert json.loads((old / "model/model.json").read_text())["format"] == 2
    parser = Parser.load(old / "model")
    assert last_values(parser) == AWKWARD
    assert parser.parse("navy rucksack")["slots"][-1]["value"] == "Backpacks"
