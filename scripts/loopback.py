"""A Spark standalone cluster and MLflow's servers on this machine's loopback, for tests, benchmarks and the drill."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import venv
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pyspark
import requests

from clickalign.storage import Location

ROOT = Path(__file__).parent.parent
HOST = "127.0.0.1"
# These JVMs live for a minute or two, which the optimising compiler does not repay.
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


class Host(NamedTuple):
    address: str = HOST
    prefix: tuple[object, ...] = ()
    """What runs a command there."""


LOOPBACK = Host()


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def wait_until(ready: Callable[[], object], what: str, seconds: float = 300) -> None:
    deadline = time.time() + seconds
    while not ready():
        if time.time() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.002)


def wait_for_line(log: Path, text: str) -> None:
    wait_until(lambda: text in log.read_text(), f'"{text}" in {log}')


@contextmanager
def started(command: list[object], log: Path, environment: Mapping[str, str]) -> Iterator[subprocess.Popen]:
    """A process that runs in its log's folder. It and its children are killed on leaving."""
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("w") as file:
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=file,
            stderr=file,
            cwd=log.parent,
            env=environment,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@dataclass
class Cluster:
    master: str
    folder: Path
    python: Path
    """The executors' Python, which has no packages."""
    workers: list[subprocess.Popen]
    driver: Host

    @contextmanager
    def submitted(
        self,
        job: str,
        *arguments: object,
        conf: Mapping[str, object] = {},
        environment: Mapping[str, str] = {},
    ) -> Iterator[tuple[subprocess.Popen, Path]]:
        """`scripts/submit.sh` at work, and the file that has its output."""
        small = {
            "spark.executor.memory": "1g",
            "spark.cores.max": len(self.workers),
            "spark.driver.host": self.driver.address,
            "spark.speculation": "true",
            "spark.ui.enabled": "false",
            "spark.driver.extraJavaOptions": QUICK_JVM,
            "spark.executor.extraJavaOptions": QUICK_JVM,
        }
        options = [word for key, value in {**small, **conf}.items() for word in ("--conf", f"{key}={value}")]
        command = [ROOT / "scripts/submit.sh", self.master, *options, ROOT / f"jobs/{job}.py", *arguments]
        own = {
            "PYTHON": sys.executable,
            "ARCHIVES": str(self.folder / "archives"),
            "SPARK_LOCAL_IP": self.driver.address,
        }
        log = self.folder / "driver" / f"{job}-{time.time_ns()}.log"
        with started(command, log, {**os.environ, **own, **environment}) as process:
            yield process, log


@contextmanager
def standalone_cluster(
    folder: Path, host_of: Callable[[str], Host] = lambda _: LOOPBACK, driver: Host = LOOPBACK
) -> Iterator[Cluster]:
    """Two workers of one core. They get Spark, Java and a bare Python, and none of this process's environment."""
    home = Path(pyspark.__file__).parent
    with ExitStack() as running:

        def daemon(kind: str, name: str, host: Host, *arguments: object) -> subprocess.Popen:
            own = folder / name
            venv.create(own / "python")
            environment = {
                "PATH": f"{own}/python/bin:{Path(shutil.which('java')).resolve().parent}:{os.defpath}:/usr/sbin",
                "HOME": str(own),
                "SPARK_HOME": str(home),
                "SPARK_LOCAL_IP": host.address,
                "SPARK_LOCAL_HOSTNAME": host.address,
                "SPARK_LOCAL_DIRS": str(own / "scratch"),
                "SPARK_DAEMON_JAVA_OPTS": f"{QUICK_JVM} -Dspark.master.rest.enabled=false",
            }
            command = [
                *host.prefix,
                home / "bin/spark-class",
                f"org.apache.spark.deploy.{kind.lower()}.{kind}",
            ]
            command += ["--host", host.address, "--webui-port", 0, *arguments]
            return running.enter_context(started(command, own / "log", environment))

        port, first = free_port(), host_of("master")
        master = f"spark://{first.address}:{port}"
        daemon("Master", "master", first, "--port", port)
        wait_for_line(folder / "master/log", "ALIVE")
        size = ["--cores", 1, "--memory", "2g", "--work-dir", "work"]
        workers = [daemon("Worker", name, host_of(name), *size, master) for name in ("worker-1", "worker-2")]
        yield Cluster(master, folder, folder / "worker-1/python/bin/python", workers, driver)


@contextmanager
def mlflow_server(folder: Path, port: int) -> Iterator[str]:
    """Its URI. Artifacts go through the server too."""
    command = [sys.executable, "-m", "mlflow", "server", "--host", HOST, "--port", port, "--workers", 1]
    command += ["--backend-store-uri", f"sqlite:///{folder}/mlflow.db"]
    quiet = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with started(command, folder / "log", os.environ | quiet):
        wait_for_line(folder / "log", "Application startup complete")
        yield f"http://{HOST}:{port}"


@contextmanager
def model_server(
    model: object, log: Path, environment: Mapping[str, str]
) -> Iterator[Callable[[object], requests.Response]]:
    """A way to post JSON to `mlflow models serve`, as found on the environment's PATH."""
    port = free_port()
    command = [
        "mlflow",
        "models",
        "serve",
        "-m",
        model,
        "--env-manager=local",
        "--host",
        HOST,
        "--port",
        port,
    ]
    with started(command, log, environment) as server, requests.Session() as session:
        wait_until(lambda: server.poll() is not None or "Uvicorn running" in log.read_text(), "the server")
        assert server.poll() is None, log.read_text()
        session.trust_env = False
        yield lambda body: session.post(f"http://{HOST}:{port}/invocations", json=body)


def datasets_of(out: Location) -> dict[str, list[str]]:
    """Every row of every published dataset, in an order that does not depend on partitions."""
    return {
        dataset.name: sorted(json.dumps(row, default=str) for row in dataset.read_table().to_pylist())
        for dataset in (out / "datasets").children()
    }


def differing(first: Location, second: Location) -> list[str]:
    """The datasets of `second` whose rows are not those in `first`."""
    expected, found = datasets_of(first), datasets_of(second)
    return [name for name in found if found[name] != expected[name]]
