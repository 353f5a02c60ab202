"""The Python call, the command, MLflow's server and the Spark job: do they parse alike, and how fast?"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from measure import print_table

from clickalign import Parser
from clickalign.formats.labelled import read_sentences

AWKWARD = [
    "",
    " ",
    "?!",
    "🎬 who directed Amélie 🍿",
    "千と千尋の神隠し",
    "电影 avatar",
    "up " * 333,
    "up " * 30_000,
]
BATCH = 500
ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "scripts"))


def logged_model(model: Path, scratch: Path) -> str:
    """Logs the model as a run does, and gives its URI."""
    bin = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ.update(
        MLFLOW_TRACKING_URI=f"sqlite:///{scratch}/mlflow.db", MLFLOW_DISABLE_TELEMETRY="true", PATH=bin
    )
    import mlflow

    from clickalign.serve.pyfunc import log_model

    with mlflow.start_run(experiment_id=mlflow.create_experiment("interfaces", str(scratch / "artifacts"))):
        return log_model(model, ["movie"]).model_uri


@contextmanager
def served(model: Path, scratch: Path) -> Iterator:
    from loopback import model_server

    with model_server(logged_model(model, scratch), scratch / "server.log", os.environ) as post:

        def parse(queries: list[str]) -> list[dict]:
            body = {"dataframe_split": {"columns": ["query"], "data": [[query] for query in queries]}}
            return post(body).json()["predictions"]

        parse(["warm"])
        yield parse


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--run", type=Path, required=True, help="the output of conf/benchmark.yaml")
    options.add_argument("--queries", required=True, help="a file of queries, labelled or one a line")
    options.add_argument(
        "--times", type=int, default=100, help="how often the Spark job's table repeats them"
    )
    arguments = options.parse_args()
    model, queries = arguments.run.resolve() / "model", AWKWARD + read_sentences([arguments.queries])
    expected, rows = list(map(Parser.load(model).parse, queries)), []

    def measure(name: str, job, times: int = 1, read=lambda parses: parses, size: int = len(queries)) -> None:
        started = time.perf_counter()
        result = job()
        seconds = time.perf_counter() - started
        different = sum(a != b for a, b in zip(read(result), expected[:size] * times, strict=True))
        rows.append([name, f"{size * times:,}", different, f"{size * times / seconds:,.0f}"])

    measure("Python, with loading", lambda: list(map(Parser.load(model).parse, queries * 10)), 10)
    command, lines = (
        [sys.executable, "-m", "clickalign", "parse", "--model", model],
        "\n".join(queries * 10).encode(),
    )
    measure(
        "`clickalign parse` in a pipe, with start-up",
        lambda: subprocess.check_output(command, input=lines),
        10,
        lambda output: map(json.loads, output.splitlines()),
    )
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with served(model, scratch) as post:
            batches = [queries[start : start + BATCH] for start in range(0, len(queries), BATCH)]
            measure(
                f"MLflow, {BATCH} queries a request",
                lambda: [parse for batch in batches for parse in post(batch)],
            )
            measure(
                "MLflow, one query a request",
                lambda: [post([query])[0] for query in batches[0]],
                size=len(batches[0]),
            )
        repeated = queries * arguments.times
        pq.write_table(pa.table({"id": range(len(repeated)), "query": repeated}), scratch / "queries.parquet")
        job = [ROOT / "scripts/submit.sh", "local[*]", ROOT / "jobs/parse.py", "--model", model]
        job += ["--table", scratch / "queries.parquet", "--out", scratch / "parsed"]
        measure(
            "Spark job on all cores, with start-up",
            lambda: subprocess.run(job, check=True, stdout=sys.stderr),
            arguments.times,
            lambda _: (
                pq.read_table(scratch / "parsed").sort_by("id").drop("id").to_pylist(maps_as_pydicts="strict")
            ),
        )
    header = ["Interface", "Queries", "Parses that differ", "Queries a second"]
    print_table("The four interfaces", header, rows, Path(arguments.queries).name)
    sys.exit(any(row[2] for row in rows))


if __name__ == "__main__":
    main()
