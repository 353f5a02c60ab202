"""Single queries over HTTP, with wrk on loopback: `clickalign serve` beside a pipe and MLflow's server.

A new model is published during one run. CPU time is that of the serving processes alone.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import urllib.request
from pathlib import Path
from urllib.parse import quote

import psutil
from interfaces import logged_model
from loopback import HOST, free_port, started, wait_for_line
from measure import print_table

from clickalign.formats.labelled import read_sentences
from clickalign.model.manifest import with_manifest
from clickalign.model.parser import open_folder
from clickalign.run.publishing import replace_model
from clickalign.storage import Location

CLICKALIGN = [sys.executable, "-m", "clickalign"]
# Sends a file's lines in turn: paths to get, or bodies to post.
SCRIPT = """
local requests, at = {}, 0
function init(args)
  for line in io.lines(args[1]) do
    local post = line:sub(1, 1) == "{"
    requests[#requests + 1] = post and wrk.format("POST", nil, {["Content-Type"] = "application/json"}, line)
      or wrk.format("GET", line)
  end
end
function request() at = at % #requests + 1; return requests[at] end
function done(summary, latency)
  local e = summary.errors
  local failed = e.connect + e.read + e.write + e.status + e.timeout
  print("RESULT", summary.requests, summary.duration, latency:percentile(99), failed)
end
"""


def cpu_seconds(process: subprocess.Popen) -> float:
    parent = psutil.Process(process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (parent, *parent.children(recursive=True)))


def pipe_cost(command: str, model: Path, queries: list[str], count: int) -> float:
    """CPU seconds a query, after a first pass over them, which the server also gets."""

    def spent(lines: list[str]) -> float:
        before = os.times()
        text = "".join(f"{line}\n" for line in lines).encode()
        subprocess.run(
            [*CLICKALIGN, command, "--model", model], input=text, stdout=subprocess.DEVNULL, check=True
        )
        return sum(os.times()[2:4]) - sum(before[2:4])

    passes = max(2, count // len(queries))
    return (spent(queries * (passes + 1)) - spent(queries)) / (passes * len(queries))


def load(server: subprocess.Popen, url: str, lines: list[str], scratch: Path, seconds: int, connections: int):
    """Requests a second, the 99th percentile in ms, CPU seconds a request, and the requests that failed."""
    (scratch / "wrk.lua").write_text(SCRIPT)
    (scratch / "requests").write_text("".join(f"{line}\n" for line in lines))
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=10s", "-s", scratch / "wrk.lua"]
    before = cpu_seconds(server)
    printed = subprocess.check_output([*command, url, "--", scratch / "requests"], text=True)
    count, microseconds, p99, failed = map(float, re.search(r"RESULT(.*)", printed)[1].split())
    return count / microseconds * 1e6, p99 / 1000, (cpu_seconds(server) - before) / count, int(failed)


def publish(source: Path, target: Path, note: str) -> None:
    """As a run does. The note makes it another model."""
    folder = open_folder(source)
    settings = {key: value for key, value in folder.header.items() if key not in ("files", "format")}
    files = {name: folder.read(name) for name in folder.header["files"]}
    replace_model(with_manifest(files, settings | {"note": note}), Location.of(target))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--model", type=Path, required=True)
    options.add_argument("--queries", required=True, help="a file of queries, labelled or one a line")
    options.add_argument("--seconds", type=int, default=10, help="of each run")
    options.add_argument("--connections", type=int, default=4)
    arguments = options.parse_args()
    queries, seconds, rows = read_sentences([arguments.queries]), arguments.seconds, []

    def measure(name: str, server: subprocess.Popen, url: str, lines: list[str], piped: float) -> None:
        rate, p99, cost, failed = load(server, url, lines, scratch, seconds, arguments.connections)
        rows.append([name, f"{rate:,.0f}", p99, round(cost * 1e6), round(piped * 1e6), cost / piped, failed])

    with tempfile.TemporaryDirectory() as folder:
        scratch, port = Path(folder), free_port()
        model, log, url = scratch / "model", scratch / "serve.log", f"http://{HOST}:{port}"
        publish(arguments.model, model, "first")
        piped = {
            command: pipe_cost(command, model, queries, 2000 * seconds) for command in ("parse", "rewrite")
        }
        paths = {command: [f"/{command}?q={quote(query, safe='')}" for query in queries] for command in piped}
        with started([*CLICKALIGN, "serve", "--model", model, "--port", port], log, os.environ) as server:
            wait_for_line(log, "Uvicorn running")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for command in piped:
                for path in paths[command]:
                    direct.open(url + path).read()
                measure(f"`serve`, /{command}", server, url, paths[command], piped[command])
            threading.Timer(seconds / 4, publish, [arguments.model, model, "second"]).start()
            measure("`serve`, /rewrite, with a publish", server, url, paths["rewrite"], piped["rewrite"])
            if "Serving the new model" not in log.read_text():
                sys.exit("The run ended before the new model was loaded. Give more --seconds.")

        command = ["mlflow", "models", "serve", "-m", logged_model(model, scratch), "--env-manager=local"]
        with started([*command, "--host", HOST, "--port", port], log, os.environ) as server:
            wait_for_line(log, "Uvicorn running")
            bodies = [json.dumps({"inputs": [query]}) for query in queries]
            load(server, f"{url}/invocations", bodies, scratch, seconds, arguments.connections)
            measure("MLflow's server, a parse", server, f"{url}/invocations", bodies, piped["parse"])
    header = ["One worker", "Queries a second", "p99, ms", "CPU, µs", "In a pipe, µs", "Ratio", "Failed"]
    print_table(
        f"Single queries on {arguments.connections} connections", header, rows, Path(arguments.queries).name
    )


if __name__ == "__main__":
    main()
