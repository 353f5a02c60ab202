import json
import os
import subprocess

import polars as pl
import pytest
import yaml

from clickalign.cli import main
from clickalign.export.rows import Labelled
from clickalign.export.writers import write_dataset_card, write_jsonl
from clickalign.formats.labelled import read_labelled
from clickalign.model.example import LOOKALIKE, UNNAMED
from clickalign.text.privacy import STAND_IN


@pytest.fixture
def exported(demo_run, tmp_path):
    def export(format, *more):
        main(["export", "--run", str(demo_run), "--format", format, "--out", str(tmp_path / format), *more])
        return tmp_path / format

    return export


@pytest.fixture(scope="module")
def examples(demo_run):
    examples = pl.read_parquet(demo_run / "datasets/examples/*.parquet")
    return examples.filter(~pl.col("origin").is_in([LOOKALIKE, UNNAMED])).to_dicts()


def names_in(example):
    words = example["text"].split(" ")
    return [(slot["slot"], " ".join(words[slot["first"] : slot["last"]])) for slot in example["slots"]]


def load_dataset(folder, tmp_path):
    os.environ.setdefault("HF_DATASETS_OFFLINE", "1")
    import datasets

    return datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))


@pytest.mark.parametrize("format", ["conll", "jsonl"])
def test_an_export_reads_back_as_labelled_queries(exported, examples, format):
    read = read_labelled([str(exported(format) / f"train.{format}")])
    found = [[(slot.slot, row.query[slot.start : slot.end]) for slot in row.slots] for row in read]
    assert found == list(map(names_in, examples))


def test_hugging_face_loads_the_log_as_two_disjoint_splits(exported, demo_run, tmp_path):
    loaded = load_dataset(exported("jsonl", "--source", "log"), tmp_path)
    slots = pl.read_parquet(demo_run / "datasets/slots/*.parquet")
    for split, held_out in (("train", False), ("validation", True)):
        expected = slots.filter(pl.col("held_out") == held_out).select("query", "tags").rows()
        found = list(zip(loaded[split]["query"], loaded[split]["tags"], strict=True))
        assert sorted(tags for _, tags in found) == sorted(tags for _, tags in expected)
        assert all(row in expected for row in found if STAND_IN not in row[0])


def test_hugging_face_gets_the_types_of_a_file_without_labels(tmp_path):
    (folder := tmp_path / "bare").mkdir()
    write_jsonl([Labelled("電 \u2028", ["電"], [], [], None, "mined")], folder / "train.jsonl")
    write_dataset_card(folder / "README.md")
    train = load_dataset(folder, tmp_path)["train"]
    assert train[0]["query"] == "電 \u2028" and train.features["implicit"].feature.dtype == "string"


def test_spacy_reads_entities_and_categories(exported, examples):
    import spacy

    read = list(spacy.training.Corpus(exported("spacy") / "train.spacy")(spacy.blank("en")))
    documents = [example.reference for example in read]
    assert [[(e.label_, e.text) for e in document.ents] for document in documents] == list(
        map(names_in, examples)
    )
    asked = [[name for name, on in d.cats.items() if on] if d.cats else None for d in documents]
    assert asked == [example["implicit"] for example in examples]


def test_rasa_files_have_intents_marked_slots_and_lookup_tables(exported, examples, capsys):
    folder = exported("rasa")
    intents = {b["intent"]: b["examples"] for b in yaml.safe_load((folder / "train.yml").read_text())["nlu"]}
    unknown = sum(example["implicit"] is None for example in examples)
    assert sum(text.count("\n") for text in intents.values()) == len(examples) - unknown
    assert f"{unknown:,} left out" in capsys.readouterr().out
    assert "- who directed [" in intents["director"] and "](movie)" in intents["director"]
    lookups = {
        b["lookup"]: b["examples"] for b in yaml.safe_load((folder / "lookups.yml").read_text())["nlu"]
    }
    assert "- james cameron\n" in lookups["director"]


@pytest.mark.skipif("RASA_PYTHON" not in os.environ, reason="set RASA_PYTHON to a Python that has Rasa")
def test_rasa_itself_loads_the_export(exported, examples):
    script = """if True:
        import json, sys
        from rasa.shared.nlu.training_data.loading import load_data
        data = load_data(sys.argv[1]).merge(load_data(sys.argv[2]))
        named = [[m.get("text"), [[e["entity"], e["value"]] for e in m.get("entities", [])]] for m in data.nlu_examples]
        print(json.dumps([named, [table["name"] for table in data.lookup_tables]]))"""
    folder = exported("rasa")
    output = subprocess.check_output(
        [os.environ["RASA_PYTHON"], "-c", script, folder / "train.yml", folder / "lookups.yml"]
    )
    named, tables = json.loads(output)
    known = {(e["text"], tuple(names_in(e))) for e in examples if e["implicit"] is not None}
    assert {(text, tuple(map(tuple, names))) for text, names in named} == known
    assert {"movie", "director"} <= set(tables)


def test_a_folder_with_files_is_left_alone(exported, tmp_path):
    (tmp_path / "jsonl").mkdir()
    (tmp_path / "jsonl/README.md").write_text("mine")
    with pytest.raises(SystemExit, match="not an empty folder"):
        exported("jsonl")
    assert (tmp_path / "jsonl/README.md").read_text() == "mine"
