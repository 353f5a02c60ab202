"""`clickalign serve` as a process with two workers, which has only the light distribution's libraries."""

import http.client
import json
import re
import shutil
import socket
import subprocess
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple
from urllib.parse import quote

import jsonschema
import pytest

from clickalign.cli import main
from clickalign.search.rewriter import Rewriter
from clickalign.serve.app import MAX_BATCH, MAX_BODY_BYTES
from clickalign.serve.live import LiveModel

ROOT = Path(__file__).parent.parent.parent


def dependencies(path):
    return tomllib.loads((ROOT / path).read_text())["project"]["dependencies"]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Server(NamedTuple):
    port: int
    model: Path
    log: Path

    def send(self, path, body=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET" if body is None else "POST", path, body)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def json(self, path, queries=None):
        status, content = self.send(path, None if queries is None else json.dumps({"queries": queries}))
        assert status == 200
        return json.loads(content)


@pytest.fixture(scope="module")
def light(environment_of, tmp_path_factory):
    folder = tmp_path_factory.mktemp("light")
    return environment_of(dependencies("serving/pyproject.toml"), folder) | {"PYTHONPATH": str(ROOT / "lib")}


@pytest.fixture(scope="module")
def server(demo_run, light, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    model, log = shutil.copytree(demo_run / "model", folder / "model"), folder / "log"
    command = ["python", "-m", "clickalign", "serve", "--model", model, "--port=0", "--workers=2"]
    with log.open("w") as out, subprocess.Popen(command, env=light, stdout=out, stderr=out) as process:
        try:
            eventually(lambda: process.poll() is not None or log.read_text().count("startup complete") == 2)
            assert process.poll() is None, log.read_text()
            yield Server(int(re.search(r"http://127\.0\.0\.1:(\d+)", log.read_text())[1]), model, log)
        finally:
            process.terminate()


def test_the_light_distribution_has_the_full_one_s_bounds():
    assert set(dependencies("serving/pyproject.toml")) <= set(dependencies("pyproject.toml"))


def test_the_light_distribution_says_that_it_cannot_train(light, sample_config, tmp_path):
    command = ["python", "-m", "clickalign", "run", sample_config, "--out", tmp_path]
    printed = subprocess.run(command, env=light, capture_output=True, text=True).stderr
    assert "clickalign-serving" in printed and "Traceback" not in printed


def test_every_route_answers_as_python_does_and_as_described(server, demo_parser, awkward_queries):
    rewriter, description = Rewriter(demo_parser), server.json("/openapi.json")
    queries = [*awkward_queries, "a+b & c=d 100% under $5 #1", "comedies not horror under 2 hours"]

    def described(path, method):
        content = description["paths"][path][method]["responses"]["200"]["content"]
        return content["application/json"]["schema"] | {"components": description["components"]}

    for path, options, read in [
        ("/parse", "", demo_parser.parse),
        ("/rewrite", "", rewriter.opensearch),
        ("/rewrite", "format=neutral", rewriter.rewrite),
    ]:
        batch = server.json(f"{path}?{options}", queries)
        assert batch == {"results": list(map(read, queries))}
        jsonschema.validate(batch, described(path, "post"))
        for query in (query for query in queries if len(query) < 2000):
            assert server.send(f"{path}?{options}&q={quote(query)}") == (200, json.dumps(read(query)))
    jsonschema.validate(server.json("/health"), described("/health", "get"))
    assert list(description["components"]["schemas"]["Parse"]["properties"]) == list(demo_parser.parse(""))


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/parse", None, 400),
        ("/parse?q=a&q=b", None, 400),
        ("/rewrite?q=a&format=solr", None, 400),
        ("/search?q=a", None, 404),
        ("/parse", b"\xff not json", 400),
        ("/parse", '["a"]', 400),
        ("/parse", '{"queries": [1]}', 400),
        ("/parse", "[" * 100_000, 400),
        ("/parse", json.dumps({"queries": ["a"] * (MAX_BATCH + 1)}), 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused_with_the_reason(server, path, body, status):
    found, content = server.send(path, body)
    assert found == status and json.loads(content)["error"]


def test_a_body_past_the_limit_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(
            b"POST /parse HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n" % (MAX_BODY_BYTES + 1)
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_endless_headers_are_cut_off(server):
    sent, most = 0, 2**26
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection, suppress(OSError):
        connection.sendall(b"GET /health HTTP/1.1\r\nHost: a\r\nMore: ")
        while sent < most:
            sent += connection.send(b"a" * 2**16)
    assert sent < most


def test_no_query_is_logged(server):
    for path in ("/parse?q=zqsecret", "/rewrite?q=zqsecret&format=x", "/nowhere?q=zqsecret"):
        server.send(path)
    server.send("/parse", "zqsecret")
    assert "zqsecret" not in server.log.read_text()


def test_a_fix_reaches_every_worker_while_no_request_fails(server):
    before, stop = server.json("/health")["model"], Event()

    def ask_on():
        while not stop.is_set():
            server.json("/parse?q=who+directed+avatar")

    with ThreadPoolExecutor(2) as pool:
        askers = [pool.submit(ask_on) for _ in range(2)]
        try:
            main(["fix", "--model", str(server.model), "alias", "blue cats", "Avatar"])
            eventually(lambda: server.log.read_text().count("Serving the new model") == 2)
        finally:
            stop.set()
    assert [asker.exception() for asker in askers] == [None, None]
    assert [slot["value"] for slot in server.json("/parse?q=blue+cats")["slots"]] == ["Avatar"]
    assert server.json("/health")["model"] != before


def test_a_damaged_model_leaves_the_old_one_until_it_is_whole(demo_run, tmp_path):
    model = shutil.copytree(demo_run / "model", tmp_path / "model")
    live, part = LiveModel(str(model)), model / "lexicon/keys.marisa"
    old, whole = live.current, part.read_bytes()
    part.write_bytes(whole[:100])
    (model / "model.json").write_bytes((model / "model.json").read_bytes() + b"\n")
    live.refresh()
    assert live.current is old and "damaged" in live.fault
    part.write_bytes(whole)
    live.refresh(retry=True)
    assert live.current.id != old.id and live.fault is None


def test_a_folder_with_no_model_is_refused_before_anything_listens(tmp_path):
    with pytest.raises(SystemExit, match="no clickalign model"):
        main(["serve", "--model", str(tmp_path)])
