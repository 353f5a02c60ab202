import contextlib
import gzip
import io
import json
import os
import urllib.error
import urllib.request
import uuid
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    from clickalign.config.machine import SparkSettings
    from clickalign.pipeline.spark.session import start_spark

    conf = {"spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse"))}
    return start_spark(SparkSettings(master="local[2]", memory="2g", conf=conf))


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public samples, which is not part of the repository."""
    folder = Path(os.environ.get("BENCHMARK_DATA", ROOT.parent / "shared/data/movies")).resolve().parent
    if not (folder / "formats").is_dir():
        pytest.skip(f"the public samples are not in {folder}")
    return folder


@pytest.fixture(scope="session")
def sample_config(tmp_path_factory):
    """The path of the bundled sample's config, with its graph.nt, clicks.tsv and domain.yaml beside it."""
    from clickalign.examples.movies.sample import write_sample

    return write_sample(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def tracking_uri(tmp_path_factory):
    """A temporary MLflow store, which every later run in the session records to."""
    folder = tmp_path_factory.mktemp("mlflow")
    uri = f"sqlite:///{folder}/mlflow.db"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", uri)
        patch.delenv("MLFLOW_EXPERIMENT_NAME", raising=False)
        import mlflow

        mlflow.MlflowClient(uri).create_experiment("clickalign", str(folder / "artifacts"))
        yield uri


@pytest.fixture(scope="session")
def demo_run(spark, sample_config, tracking_uri, tmp_path_factory):
    """The output folder of a whole run on the sample. To rerun with overrides, copy it first."""
    from clickalign.commands.run import run_config

    out = tmp_path_factory.mktemp("runs") / "demo"
    run_config(sample_config, str(out), [])
    return out


@pytest.fixture(scope="session")
def demo_parser(demo_run):
    from clickalign import Parser

    return Parser.load(demo_run / "model")


@pytest.fixture(scope="session")
def shop_demo(spark, tracking_uri, tmp_path_factory):
    """The output folder of the shop's demo, and what the demo printed."""
    from clickalign.cli import main

    out = tmp_path_factory.mktemp("runs") / "shop"
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main(["demo", "shop", "--out", str(out)])
    return out, printed.getvalue()


@pytest.fixture(scope="session")
def shop_run(shop_demo):
    return shop_demo[0]


@pytest.fixture(scope="session")
def awkward_queries():
    """Every interface must parse these alike."""
    plain = ["Who directed Titanic?", "films by stephen spielberg", "1953", "null", "NaN", " avatar "]
    scripts = ["🎬 who directed Amélie 🍿", "千と千尋の神隠し avatar", "电影", 'say "avatar",\nplease']
    return ["", "   ", "?!", *plain, *scripts, "tom hanks " * 100, "avatar " * 20_000]


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes or JSON records to a file, compressed if its name says so, and gives the path."""

    def written(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return str(tmp_path / name)

    return written


class SearchIndex:
    def __init__(self, url):
        self.url = url

    def call(self, method, path, *bodies):
        content = "".join(json.dumps(body) + "\n" for body in bodies).encode() or None
        request = urllib.request.Request(
            self.url + path, content, {"Content-Type": "application/json"}, method=method
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)

    def search(self, body):
        return self.call("POST", "/_search", body)


@pytest.fixture(scope="session")
def opensearch():
    """Makes a temporary index on a real server, from its settings and mappings and its documents by id."""
    if not (server := os.environ.get("CLICKALIGN_TEST_OPENSEARCH")):
        pytest.skip("needs OpenSearch: run the tests under scripts/with-opensearch.sh")
    made = []

    def index(definition, documents):
        made.append(new := SearchIndex(f"{server}/clickalign-{uuid.uuid4().hex}"))
        new.call("PUT", "", definition)
        lines = [line for id, fields in documents.items() for line in ({"index": {"_id": id}}, fields)]
        assert not new.call("POST", "/_bulk?refresh=true", *lines)["errors"]
        return new

    yield index
    for each in made:
        with contextlib.suppress(urllib.error.HTTPError):
            each.call("DELETE", "")
