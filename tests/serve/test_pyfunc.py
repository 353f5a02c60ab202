import shutil
import subprocess
from pathlib import Path

import mlflow
import pandas as pd
import pytest
from loopback import model_server


@pytest.fixture(scope="module")
def registered(demo_run, tracking_uri):
    """The URI of the model that the run logged, once it is in the registry."""
    mlflow.set_tracking_uri(tracking_uri)
    runs = mlflow.search_runs(experiment_names=["clickalign"], filter_string=f"run_name = '{demo_run.name}'")
    version = mlflow.register_model(f"runs:/{runs.run_id.iloc[-1]}/model", "queries")
    return f"models:/queries/{version.version}"


@pytest.fixture(scope="module")
def artifacts(registered, tmp_path_factory):
    return Path(
        mlflow.artifacts.download_artifacts(registered, dst_path=str(tmp_path_factory.mktemp("pyfunc")))
    )


@pytest.fixture(scope="module")
def invoke(artifacts, environment_of, tmp_path_factory):
    """Posts to `mlflow models serve`, which runs with the model's own requirements and nothing else."""
    folder = tmp_path_factory.mktemp("server")
    environment = environment_of((artifacts / "requirements.txt").read_text().split(), folder)
    (folder / "bin/bash").symlink_to(shutil.which("bash"))
    for module in ("mlflow", "uvicorn"):
        (folder / "bin" / module).write_text(f'#!{folder}/bin/bash\nexec python -m {module} "$@"\n')
        (folder / "bin" / module).chmod(0o755)
    assert shutil.which("java", path=environment["PATH"]) is None
    for module in ("pyspark", "clickalign"):
        tried = subprocess.run(
            ["python", "-c", f"import {module}"], env=environment, cwd=folder, capture_output=True
        )
        assert b"ModuleNotFoundError" in tried.stderr
    with model_server(artifacts, folder / "log", environment) as post:
        yield post


def test_the_logged_model_has_a_signature_an_example_and_no_pickle(artifacts, demo_parser):
    model = mlflow.models.Model.load(artifacts)
    assert model.signature.inputs.input_names() == ["query"]
    assert model.signature.outputs.input_names() == list(demo_parser.parse(""))
    assert list(model.load_input_example(str(artifacts))["query"]) == ["movie"]
    assert not list(artifacts.rglob("*.pkl"))


def test_the_registered_model_parses_as_the_parser_does(registered, demo_parser, awkward_queries):
    parses = mlflow.pyfunc.load_model(registered).predict(pd.DataFrame({"query": awkward_queries}))
    assert parses.to_dict("records") == list(map(demo_parser.parse, awkward_queries))


def test_the_server_parses_as_the_parser_does(invoke, demo_parser, awkward_queries):
    expected = {"predictions": list(map(demo_parser.parse, awkward_queries))}
    assert invoke({"dataframe_records": [{"query": query} for query in awkward_queries]}).json() == expected
    assert invoke({"inputs": {"query": awkward_queries}}).json() == expected


def test_a_null_query_fails_no_batch(invoke, demo_parser):
    response = invoke({"dataframe_records": [{"query": None}, {"query": "avatar"}]})
    assert response.json()["predictions"] == [demo_parser.parse(""), demo_parser.parse("avatar")]


def test_a_request_without_queries_is_refused(invoke):
    response = invoke({"dataframe_records": [{"text": "avatar"}]})
    assert response.status_code == 400 and "query" in response.text
