import json
import shutil

import mlflow
import pytest

from clickalign.cli import main
from clickalign.model.manifest import with_manifest
from clickalign.run import releases
from clickalign.run.gate import objections
from clickalign.run.publishing import model_files, replace_model
from clickalign.storage import Location

ENTITIES, CLICKS = "central entities", "clicks that reach the catalog"


def record(entities=100, clicks=1000, likely=50):
    scored = {"micro": {"f1": likely}, "interval": [likely - 4, likely + 4]}
    return {"sizes": {ENTITIES: entities, CLICKS: clicks}, "likely": scored}


def changed(gain, margin, measure="links_right"):
    found = {"before": 60, "after": 60 + gain, "gain": gain, "low": gain - margin, "high": gain + margin}
    return {"dev": {"measures": {measure: found}}}


@pytest.mark.parametrize(
    ("after", "sets", "expected"),
    [
        (record(entities=95, clicks=500, likely=44), changed(-2, 1), []),
        (record(), changed(-8, 10), []),
        (record(), changed(-8, 2, "links_wrong"), []),
        (record(), changed(-8, 2, "slots"), ['on dev, "slot F1" fell from 60.0 to 52.0']),
        (record(entities=50), {}, [f"{ENTITIES} fell from 100 to 50"]),
        (record(clicks=30), {}, [f"{CLICKS} fell from 1,000 to 30"]),
        (record(likely=5), {}, ['"first likely result was clicked" fell from 50.0 to 5.0']),
    ],
)
def test_only_a_clear_loss_is_an_objection(after, sets, expected):
    assert list(objections(record(), after, sets)) == expected


@pytest.fixture
def yesterday(demo_run, tmp_path):
    """Gives a copy of the demo's folder that has published another model, whose record a test may change."""

    def folder(change):
        out = Location.of(shutil.copytree(demo_run, tmp_path / "out"))
        (samples,) = (out / "stages/samples-*/samples.json").files()
        samples.write_json({name: rows[:50] for name, rows in samples.read_json().items()})
        files = model_files(out / "model")
        earlier = releases.record_of(releases.identity_of(out / "model"), out)
        header = json.loads(files.pop("model.json"))
        settings = {key: value for key, value in header.items() if key not in ("files", "checksum")}
        replace_model(with_manifest(files | {"day": b"yesterday"}, settings), out / "model")
        releases.remember(out, out / "model", earlier | {"held_out": []} | change(earlier))
        return out

    return folder


@pytest.fixture
def run(sample_config, tracking_uri, monkeypatch):
    """The command, which must do without Spark. It gives what the gate said."""
    monkeypatch.delattr("clickalign.run.runner.start_spark")
    monkeypatch.setattr("clickalign.run.tracking._log_model", lambda *_: None)

    def command(out, *options):
        main(["run", str(sample_config), "--out", out.path, *options])
        return (out / "run.json").read_json()["gate"]

    return command


def is_yesterdays(folder):
    return "day" in model_files(folder / "model")


def larger(earlier):
    return {"sizes": earlier["sizes"] | {ENTITIES: 100}}


def test_a_truncated_catalog_is_refused_and_recorded_until_forced(run, yesterday, tracking_uri):
    out = yesterday(larger)
    for options in ([], ["--until", "model"]):
        with pytest.raises(SystemExit, match=f"not published: {ENTITIES} fell from 100 to 50.*--force"):
            run(out, *options)
        assert is_yesterdays(out) and not is_yesterdays(out / "candidate")
    client = mlflow.MlflowClient(tracking_uri)
    (recorded,) = client.search_runs(
        [client.get_experiment_by_name("clickalign").experiment_id], max_results=1
    )
    assert (recorded.info.status, recorded.data.tags["gate"]) == ("FAILED", "refused")
    assert recorded.data.metrics["change.held-out clicks.links_right.gain"] == 0
    assert run(out, "--force") == "forced"
    assert not is_yesterdays(out) and is_yesterdays(out / "previous") and not (out / "candidate").exists()
    assert b"fell from 100 to 50" in (out / "report.html").read_bytes()


def test_a_change_of_settings_is_not_gated(run, yesterday):
    assert run(yesterday(lambda earlier: larger(earlier) | {"settings": "others"})) == "settings changed"


def test_a_rollback_holds_against_a_rerun_and_keeps_the_fixes(run, yesterday):
    out = yesterday(lambda _: {})
    assert run(out) == "passed"
    main(["fix", "--model", (out / "model").path, "never", "titanic"])
    main(["rollback", out.path])
    assert is_yesterdays(out) and b"titanic" in (out / "model/fixes.json").read_bytes()
    assert (out / "candidate/model/fixes.json").exists()
    with pytest.raises(SystemExit, match="no model to go back to"):
        main(["rollback", out.path])
    with pytest.raises(SystemExit, match="withdrew this very model"):
        run(out)
    assert is_yesterdays(out)


def test_the_gate_holds_when_its_records_are_deleted(run, yesterday):
    out = yesterday(lambda _: {})
    (out / releases.RECORDS).remove()
    summary = (out / "run.json").read_json()
    summary["stages"]["build"]["counts"]["properties"]["movie"] = 100
    (out / "run.json").write_json(summary)
    with pytest.raises(SystemExit, match=f"{ENTITIES} fell from 100 to 50"):
        run(out)
    with pytest.raises(SystemExit, match="a run would replace its fixes"):
        main(["fix", "--model", (out / "candidate/model").path, "never", "titanic"])


def test_compare_scores_on_both_runs_held_out_clicks(run, yesterday, capsys):
    out = yesterday(lambda _: {"held_out": [{"query": "a withdrawn film", "clicked": ["gone"]}]})
    run(out)
    capsys.readouterr()
    main(["compare", (out / "previous/model").path, (out / "model").path, "--format", "json"])
    assert json.loads(capsys.readouterr().out)["sets"]["held-out clicks"]["queries"] == 51
