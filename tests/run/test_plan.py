import shutil

import pytest

from clickalign.config.loading import load_config
from clickalign.run import digest
from clickalign.run import plan as planning
from clickalign.run.runner import prepare

PACKAGED = {"search", "model", "evaluate"}
TRAINED = {"tagger", "relations"} | PACKAGED
LABELLED = {"label", "samples", "examples"} | TRAINED
LEARNED = {"learn", "lexicon", "align", "links"} | LABELLED
MINED = {"mine", "quantities"} | LEARNED


def keys_of(config, overrides=None):
    run, keys = prepare(load_config(config, overrides)), {}
    for stage in planning.plan(run.config):
        keys[stage.name] = stage.key(keys, run.inputs)
    return keys


def outdated(before, after):
    """Among the stages up to `evaluate`. Whatever follows it depends on it."""
    names = list(before)
    return {name for name in names[: names.index("evaluate") + 1] if before[name] != after[name]}


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({"spark.memory": "3g", "spark.partitions": 5}, set()),
        ({"evaluate.main_slots": ["movie"]}, {"evaluate"}),
        ({"classifier.l2": 2}, {"relations"} | PACKAGED),
        ({"tagger.iterations": 5}, TRAINED),
        ({"domain.relations.genre.phrases": ["sort"]}, {"examples"} | TRAINED),
        ({"seed": 1}, LEARNED),
        ({"align.min_score": 100}, {"align"} | LABELLED),
        ({"domain.relations.genre.seeds": ["best {}"]}, MINED),
        ({"mine.walk.pages_per_entity": 2}, MINED),
        ({"min_clicks": 2}, {"clicks"} | MINED),
        ({"domain.relations.writer.path": "s:director"}, {"build", "clicks"} | MINED),
    ],
)
def test_a_setting_outdates_the_stages_that_read_it_and_those_after(sample_config, overrides, expected):
    assert outdated(keys_of(sample_config), keys_of(sample_config, overrides)) == expected


def test_a_new_log_file_in_a_folder_leaves_the_graph_stages_alone(sample_config, tmp_path):
    overrides = {"clicks": str(tmp_path)}
    shutil.copy(sample_config.with_name("clicks.tsv"), tmp_path / "monday.tsv")
    before = keys_of(sample_config, overrides)
    shutil.copy(tmp_path / "monday.tsv", tmp_path / "tuesday.tsv")
    assert outdated(before, keys_of(sample_config, overrides)) == {"clicks"} | MINED


def test_an_edit_that_keeps_the_size_of_a_log_is_noticed(sample_config, tmp_path):
    log = shutil.copy2(sample_config.with_name("clicks.tsv"), tmp_path / "clicks.tsv")
    before = keys_of(sample_config, {"clicks": str(log)})
    log.write_text(log.read_text().replace("avatar", "ratava"))
    assert "clicks" in outdated(before, keys_of(sample_config, {"clicks": str(log)}))


def test_a_change_to_any_file_of_the_package_outdates_every_stage(sample_config, tmp_path, monkeypatch):
    before, package = keys_of(sample_config), shutil.copytree(digest.PACKAGE, tmp_path / "clickalign")
    with (package / "languages/de.yaml").open("a") as file:
        file.write("\n")
    monkeypatch.setattr(digest, "PACKAGE", package)
    monkeypatch.setattr(planning, "package_digest", planning.package_digest.__wrapped__)
    assert set(before.values()).isdisjoint(keys_of(sample_config).values())
