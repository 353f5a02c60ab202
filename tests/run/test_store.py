import os

import mlflow
import pytest

from clickalign.run.store import tracked


@pytest.fixture
def client(tracking_uri):
    return mlflow.MlflowClient(tracking_uri)


def recorded(client):
    before = dict(os.environ)
    with tracked("day") as run_id:
        mlflow.log_param("seed", 1)
    assert dict(os.environ) == before
    run = client.get_run(run_id)
    assert (run.info.status, run.data.params) == ("FINISHED", {"seed": "1"})
    return run


def test_an_experiments_id_is_followed(client, monkeypatch):
    monkeypatch.setenv("MLFLOW_EXPERIMENT_ID", wanted := client.create_experiment("by id"))
    assert recorded(client).info.experiment_id == wanted


def test_within_mlflow_run_each_record_is_a_child_of_the_outer_run(client, monkeypatch):
    outer = client.create_run(client.create_experiment("project")).info
    client.log_param(outer.run_id, "seed", 7)
    monkeypatch.setenv("MLFLOW_RUN_ID", outer.run_id)
    monkeypatch.setenv("MLFLOW_EXPERIMENT_ID", outer.experiment_id)
    for run in (recorded(client), recorded(client)):
        assert (run.data.tags["mlflow.parentRunId"], run.info.experiment_id) == (
            outer.run_id,
            outer.experiment_id,
        )


def test_a_deleted_experiment_is_followed_by_a_numbered_one(client, monkeypatch, capsys):
    client.delete_experiment(deleted := client.create_experiment("old"))
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "old")
    assert client.get_experiment(recorded(client).info.experiment_id).name == "old-2"
    monkeypatch.setenv("MLFLOW_EXPERIMENT_ID", deleted)
    assert client.get_experiment(recorded(client).info.experiment_id).name == "old-2"
    assert 'this goes to "old-2"' in capsys.readouterr().out
