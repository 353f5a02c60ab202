import json
import shutil

import mlflow
import pytest
from loopback import HOST, differing, free_port

from clickalign.cli import main
from clickalign.run.lock import locked
from clickalign.run.stages import labelling
from clickalign.storage import Location


@pytest.fixture
def out(demo_run, tmp_path):
    return shutil.copytree(demo_run, tmp_path / "out")


@pytest.fixture
def run(spark, sample_config, tracking_uri):
    """Runs the command, and gives the stages that it did not skip."""

    def command(out, *assignments, until=None):
        options = [word for assignment in assignments for word in ("--set", assignment)]
        main(["run", str(sample_config), "--out", str(out), *options, *(["--until", until] if until else [])])
        stages = json.loads((out / "run.json").read_text())["stages"]
        return [name for name, record in stages.items() if not record["reused"]]

    return command


def published(out):
    files = (
        file for file in out.rglob("*") if file.is_file() and "stages" not in file.relative_to(out).parts
    )
    return {file: file.read_bytes() for file in files}


def latest_record(tracking_uri):
    client = mlflow.MlflowClient(tracking_uri)
    return client.search_runs([client.get_experiment_by_name("clickalign").experiment_id], max_results=1)[0]


def test_an_unchanged_rerun_needs_no_spark_and_is_recorded(run, out, tracking_uri, monkeypatch):
    monkeypatch.delattr("clickalign.run.runner.start_spark")
    assert run(out) == []
    record = latest_record(tracking_uri)
    scored = json.loads((out / "metrics.json").read_text())["sets"]["mined"]["measures"]["slots"]["micro"]
    assert (record.info.run_name, record.info.status) == ("out", "FINISHED")
    assert record.data.metrics["mined.slots.f1"] == scored["f1"]
    assert {
        "held_out.links_right",
        "held_out.dictionary.links_right",
        "search.gain",
    } <= record.data.metrics.keys()
    assert record.data.metrics["count.clicks.clicks.kept"] == 12_000
    assert record.data.metrics["seconds.align"] > 0
    assert record.data.params["align.min_score"] == "85"
    assert {"input.0.graph.nt", "input.1.clicks.tsv"} <= record.data.params.keys()


def test_an_interrupted_run_spoils_nothing_and_the_next_resumes(run, out, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = published(out)
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(labelling.datasets, "explicit_set", interrupt)
        run(out, "align.min_score=100")
    assert published(out) == before
    assert sorted((each / "stage.json").exists() for each in out.glob("stages/label-*")) == [False, True]

    assert run(out, "align.min_score=100", until="label") == ["label"]
    slots = Location.of(out / "datasets/slots").read_table()["slots"].to_pylist()
    assert {slot["score"] for row in slots for slot in row} == {100}
    assert len(list(out.glob("stages/label-*"))) == 1
    assert "Left as an earlier run wrote them: datasets/examples, model" in capsys.readouterr().out


def test_the_datasets_do_not_depend_on_the_partition_count(run, spark, demo_run, tmp_path):
    """Adaptive execution would merge these small partitions into one."""
    merging = "spark.sql.adaptive.coalescePartitions.enabled"
    spark.conf.set(merging, False)
    try:
        run(tmp_path, "spark.partitions=5", until="label")
    finally:
        spark.conf.unset(merging)
        spark.conf.set("spark.sql.shuffle.partitions", spark.sparkContext.defaultParallelism)
    assert len(list(tmp_path.glob("stages/mine-*/pages/*.parquet"))) == 5
    assert differing(Location.of(demo_run), Location.of(tmp_path)) == []


def test_a_second_run_on_a_busy_folder_is_refused(run, out):
    before = published(out)
    with locked(Location.of(out)), pytest.raises(SystemExit, match="Another run"):
        run(out, "seed=1")
    assert published(out) == before


def test_a_tracking_server_that_is_down_costs_no_result(run, out, tracking_uri, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", f"http://user:hunter2@{HOST}:{free_port()}")
        patch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        assert run(out, "evaluate.main_slots=movie")[0] == "evaluate"
    printed = capsys.readouterr().out
    assert "MLflow did not record" in printed
    assert "hunter2" not in printed
    assert run(out, "evaluate.main_slots=movie") == []
    assert "mined.main_slots.f1" in latest_record(tracking_uri).data.metrics


def test_a_path_that_matches_nothing_is_named(run, tmp_path):
    with pytest.raises(SystemExit, match=r'relation "writer" \(s:autor\) leads from no movie'):
        run(tmp_path, "domain.relations.writer.path=s:autor")
    assert not list(tmp_path.glob("stages/*/stage.json"))


def test_a_log_whose_urls_miss_the_graph_is_refused_and_recorded(run, out, tmp_path, tracking_uri):
    (tmp_path / "log.csv").write_text("query,url,clicks\navatar cast,https://other.example/avatar,50\n")
    with pytest.raises(SystemExit, match=r"No URL in the click log reaches the graph.*other\.example/avatar"):
        run(out, f"clicks={tmp_path}/log.csv")
    assert latest_record(tracking_uri).info.status == "FAILED"


def test_a_log_that_grows_while_it_is_read_is_refused(run, out, tmp_path, monkeypatch):
    log = tmp_path / "log.csv"
    log.write_text("query,url\navatar cast,https://other.example/avatar\n")
    monkeypatch.setattr("clickalign.run.stages.clicks.clicks", lambda _: log.write_text("more"))
    with pytest.raises(SystemExit, match=r"log\.csv changed while it was being read"):
        run(out, f"clicks={log}")
