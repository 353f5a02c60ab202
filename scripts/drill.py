"""Faults on purpose. After each one the datasets must equal those of an undisturbed local run.

    python scripts/drill.py FOLDER [driver] [executor] [network]
    python scripts/drill.py FOLDER network --until label

`network` needs Linux, iproute2 and SeaweedFS's `weed` on PATH, and downloads hadoop-aws.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import namespaces
import psutil
import pyarrow.fs as pafs
from loopback import (
    HOST,
    Host,
    differing,
    free_port,
    mlflow_server,
    standalone_cluster,
    started,
    wait_for_line,
    wait_until,
)

from clickalign.examples.movies.sample import write_sample
from clickalign.pipeline.spark.site import Site
from clickalign.storage import Location

# Any task that outlasts another of its stage runs twice.
EAGER_SPECULATION = {
    "spark.speculation.interval": "50ms",
    "spark.speculation.multiplier": 0.1,
    "spark.speculation.quantile": 0.1,
    "spark.speculation.minTaskRuntime": "10ms",
    "spark.speculation.efficiency.enabled": "false",
    "spark.eventLog.enabled": "true",
    "spark.eventLog.compress": "false",
    "spark.eventLog.rolling.enabled": "false",
}


def check(holds: object, claim: str) -> None:
    print(f"{'ok    ' if holds else 'FAILED'} {claim}", flush=True)
    if not holds:
        sys.exit(1)


def check_equal(reference: Path, out: Path | str, after: str) -> None:
    ours, theirs = Location.of(reference), Location.of(out)
    same = (ours / "run.json").read_json()["results"]
    complete = (theirs / "run.json").read_json()["results"] == same
    check(complete and not differing(ours, theirs), f"the datasets equal the local run's {after}")
    if "metrics.json" in same:
        scores = [(each / "metrics.json").read_json() for each in (ours, theirs)]
        check(scores[0] == scores[1], "and so do the model's scores")


def local_run(config: Path, out: Path, *options: str):
    command = [sys.executable, "-m", "clickalign", "run", config, "--out", out, *options]
    return started(command, out.with_suffix(".log"), os.environ)


def has_begun_writing(out: Path, stage: str) -> bool:
    return any(out.glob(f"stages/{stage}-*/*"))


def is_finished(out: Path, stage: str) -> bool:
    return any(out.glob(f"stages/{stage}-*/stage.json"))


def kill_drivers(config: Path, reference: Path) -> None:
    """Each run resumes the last one, and is killed in the next stage."""
    out, before = reference.with_name("killed-drivers"), None
    for stage, record in json.loads((reference / "run.json").read_text())["stages"].items():
        if is_finished(out, stage):
            continue
        with local_run(config, out):
            if before:
                wait_for_line(out.with_suffix(".log"), f"  {before} ")
            # Most stages write early. The others are killed a third of the way through, or at once if brief.
            with suppress(TimeoutError):
                patience = int(record["seconds"]) / 3 if before else 300
                wait_until(lambda: has_begun_writing(out, stage), stage, patience)  # noqa: B023
        finished = is_finished(out, stage)
        check(not finished and not (out / "run.json").exists(), f"killed in {stage}: nothing looks finished")
        before = stage
    with local_run(config, out) as run:
        check(run.wait() == 0, "the last rerun ends")
    check(
        out.with_suffix(".log").read_text().count("unchanged") == len(list(out.glob("stages/*-*"))) - 1,
        "it runs one stage",
    )
    check_equal(reference, out, "after a driver was killed in each stage")


def kill_executor(config: Path, reference: Path) -> None:
    folder, port = reference.with_name("cluster"), free_port()
    out, tracking = folder / "out", {"MLFLOW_TRACKING_URI": f"http://{HOST}:{port}"}
    arguments = [config, "--out", out]
    with standalone_cluster(folder) as cluster:
        with cluster.submitted("run", *arguments, environment=tracking):
            wait_until(lambda: has_begun_writing(out, "clicks"), "the clicks stage")
        print("killed the cluster's driver in clicks")
        with cluster.submitted("run", *arguments, environment=tracking) as (driver, log):
            wait_until(lambda: any(out.glob("stages/mine-*/about/_temporary")), "the walk")
            time.sleep(2)
            children = psutil.Process(cluster.workers[0].pid).children()
            (executor,) = (child for child in children if child.name() == "java")
            executor.kill()
            with cluster.submitted("mine", *arguments) as (second, refusal):
                check(second.wait() and "Another run" in refusal.read_text(), "a second run is refused")
            check(driver.wait() == 0, "the run outlives an executor")
        check("Lost executor" in log.read_text(), "Spark did lose it")
        check("MLflow did not record" in log.read_text(), "the tracking server was down")
        check_equal(reference, out, "after an executor was killed")
        with (
            mlflow_server(folder / "mlflow", port),
            cluster.submitted("run", *arguments, environment=tracking) as (driver, log),
        ):
            check(driver.wait() == 0 and "MLflow run" in log.read_text(), "a rerun records the finished work")


@contextmanager
def s3_server(folder: Path, host: Host) -> Iterator[dict[str, str]]:
    """The environment that points every S3 client at the server, and at no other source of credentials."""
    ports = {name: free_port() for name in ("master", "volume", "filer", "s3")}
    environment = {
        "AWS_ACCESS_KEY_ID": "drill",
        "AWS_SECRET_ACCESS_KEY": "drill-secret",
        "AWS_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": f"http://{host.address}:{ports['s3']}",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    command = [
        *host.prefix,
        "weed",
        "server",
        "-s3",
        "-dir=.",
        f"-ip={host.address}",
        f"-ip.bind={host.address}",
        "-master.telemetry=false",
    ]
    command += ["-s3.port.iceberg=0", "-master.volumeSizeLimitMB=64", "-volume.max=100"]
    for name, port in ports.items():
        command += [f"-{name}.port={port}", f"-{name}.port.grpc={free_port()}"]
    with started(command, folder / "log", {"PATH": os.environ["PATH"], **environment}):
        wait_for_line(folder / "log", "Start Seaweed S3 API")
        yield environment


def s3_jars(folder: Path) -> str:
    """GraphFrames, and hadoop-aws as if each machine had it installed: its SDK is too large to send to each job."""
    site, listing = Site.find(), folder / "jars"
    if not listing.exists():
        hadoop = next(site.home.glob("jars/hadoop-client-api-*")).stem.rpartition("-")[2]
        script = folder / "jars.py"
        script.write_text("import os; print(os.environ['PYTHONPATH'])")
        packages = f"{site.graphframes()},org.apache.hadoop:hadoop-aws:{hadoop}"
        command = [site.home / "bin/spark-submit", "--packages", packages, script]
        listing.write_text(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    jars = re.findall(r"[^:\s]+\.jar", listing.read_text())
    return ",".join(
        f"local:{jar}" if "amazon" in jar else jar for jar in jars if not jar.startswith(str(site.home))
    )


def on_network(config: Path, reference: Path, *until: str) -> None:
    """Driver, master, workers and S3 each have a network of their own, and only S3 holds the inputs and results."""
    folder, jars = reference.with_name("network"), s3_jars(reference.parent)
    if not namespaces.is_inside():
        if namespaces.run_inside([__file__, reference.parent, "network", *until]):
            sys.exit(1)
        return
    shutil.rmtree(folder, ignore_errors=True)
    network = namespaces.Network(hidden=reference.parent)
    with (
        s3_server(folder / "s3", network.host("s3")) as aws,
        standalone_cluster(folder, network.host, network.driver) as cluster,
    ):
        os.environ.update(aws)
        store = pafs.S3FileSystem(endpoint_override=aws["AWS_ENDPOINT_URL"], allow_bucket_creation=True)
        store.create_dir("drill")
        inputs = Location.of("s3://drill/sample")
        Location.of(config.parent).copy_to(inputs)
        views = [Path(f"/proc/{worker.pid}/root{config}") for worker in cluster.workers]
        wait_until(
            lambda: not any(view.exists() for view in views),
            "the workers to lose sight of the driver's files",
        )
        s3a = {
            "endpoint": aws["AWS_ENDPOINT_URL"],
            "endpoint.region": aws["AWS_REGION"],
            "path.style.access": "true",
            "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "access.key": aws["AWS_ACCESS_KEY_ID"],
            "secret.key": aws["AWS_SECRET_ACCESS_KEY"],
        }
        (folder / "events").mkdir()
        conf = EAGER_SPECULATION | {"spark.eventLog.dir": folder / "events"}
        conf |= {f"spark.hadoop.fs.s3a.{key}": value for key, value in s3a.items()}
        conf |= {f"spark.executorEnv.{key}": value for key, value in aws.items()}
        arguments = [config, "--out", "s3://drill/out", *until]
        arguments += ["--set", f"graph={inputs}/graph.nt", "--set", f"clicks={inputs}/clicks.tsv"]
        with cluster.submitted("run", *arguments, conf=conf, environment={"JARS": jars}) as (driver, log):
            check(driver.wait() == 0, f"a run from S3 to S3 ends ({log})")
        events = [json.loads(line) for file in folder.glob("events/*") for line in file.open()]
        tasks = [event["Task Info"] for event in events if event["Event"] == "SparkListenerTaskStart"]
        check(len({task["Host"] for task in tasks}) == 2, f"both workers ran some of its {len(tasks)} tasks")
        twice = sum(task["Speculative"] for task in tasks)
        check(twice, f"{twice} were second attempts, while the first still ran")
        check_equal(reference, "s3://drill/out", "on S3")


DRILLS = {"driver": kill_drivers, "executor": kill_executor, "network": on_network}


def main() -> None:
    words, until = (sys.argv[1:-2], sys.argv[-2:]) if "--until" in sys.argv else (sys.argv[1:], [])
    names = words[1:]
    if not words or not DRILLS.keys() >= set(names) or (until and names != ["network"]):
        sys.exit(__doc__)
    # Leaving by an exception ends the servers too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = Path(words[0]).absolute()
    os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{folder}/mlflow.db"
    config, reference = folder / "sample/config.yaml", folder / "local"
    if not config.exists():
        write_sample(config.parent)
    if not namespaces.is_inside():
        with local_run(config, reference, *until) as run:
            check(run.wait() == 0, "the local run ends")
    for name in names or DRILLS:
        DRILLS[name](config, reference, *until)


if __name__ == "__main__":
    main()
