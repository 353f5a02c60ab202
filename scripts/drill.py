"""Faults on purpose. After each one the datasets must equal those of an undisturbed local run.

    python scripts/drill.py FOLDER [driver] [executor] [s3]

`s3` needs SeaweedFS's `weed` on PATH, and downloads hadoop-aws.
"""

import json
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pyarrow.fs as pafs
import pyspark
from loopback import (
    HOST,
    differing,
    free_port,
    mlflow_server,
    standalone_cluster,
    started,
    wait_for_line,
    wait_until,
)

from clickalign.examples.movies.sample import write_sample
from clickalign.storage import Location


def check(holds: object, claim: str) -> None:
    print(f"{'ok    ' if holds else 'FAILED'} {claim}", flush=True)
    if not holds:
        sys.exit(1)


def check_equal(reference: Path, out: Path | str, after: str) -> None:
    ours, theirs = Location.of(reference), Location.of(out)
    same = (ours / "run.json").read_json()["results"]
    complete = (theirs / "run.json").read_json()["results"] == same
    check(complete and not differing(ours, theirs), f"the datasets equal the local run's {after}")
    scores = [(each / "metrics.json").read_json() for each in (ours, theirs)]
    check(scores[0] == scores[1], "and so do the model's scores")


def local_run(config: Path, out: Path):
    command = [sys.executable, "-m", "clickalign", "run", config, "--out", out]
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
def s3_server(folder: Path) -> Iterator[dict[str, str]]:
    """The environment that points every S3 client at the server, and at no other source of credentials."""
    ports = {name: free_port() for name in ("master", "volume", "filer", "s3")}
    environment = {
        "AWS_ACCESS_KEY_ID": "drill",
        "AWS_SECRET_ACCESS_KEY": "drill-secret",
        "AWS_REGION": "us-east-1",
        "AWS_ENDPOINT_URL": f"http://{HOST}:{ports['s3']}",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    command = [
        "weed",
        "server",
        "-s3",
        "-dir=.",
        f"-ip={HOST}",
        f"-ip.bind={HOST}",
        "-master.telemetry=false",
    ]
    command += ["-s3.port.iceberg=0", "-master.volumeSizeLimitMB=64", "-volume.max=100"]
    for name, port in ports.items():
        command += [f"-{name}.port={port}", f"-{name}.port.grpc={free_port()}"]
    with started(command, folder / "log", {"PATH": os.environ["PATH"], **environment}):
        wait_for_line(folder / "log", "Start Seaweed S3 API")
        yield environment


def on_s3(config: Path, reference: Path) -> None:
    folder = reference.with_name("s3")
    with s3_server(folder / "server") as aws, standalone_cluster(folder) as cluster:
        os.environ.update(aws)
        store = pafs.S3FileSystem(endpoint_override=aws["AWS_ENDPOINT_URL"], allow_bucket_creation=True)
        store.create_dir("drill")
        inputs = Location.of("s3a://drill/sample")
        Location.of(config.parent).copy_to(inputs)
        hadoop = next(Path(pyspark.__file__).parent.glob("jars/hadoop-client-api-*")).stem.rpartition("-")[2]
        s3a = {
            "endpoint": aws["AWS_ENDPOINT_URL"],
            "endpoint.region": aws["AWS_REGION"],
            "path.style.access": "true",
            "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "access.key": aws["AWS_ACCESS_KEY_ID"],
            "secret.key": aws["AWS_SECRET_ACCESS_KEY"],
        }
        conf = {f"spark.hadoop.fs.s3a.{key}": value for key, value in s3a.items()}
        conf |= {f"spark.executorEnv.{key}": value for key, value in aws.items()}
        arguments = [config, "--out", "s3a://drill/out"]
        arguments += ["--set", f"graph={inputs}/graph.nt", "--set", f"clicks={inputs}/clicks.tsv"]
        jars = {"PACKAGES": f"org.apache.hadoop:hadoop-aws:{hadoop}"}
        with cluster.submitted("run", *arguments, conf=conf, environment=jars) as (driver, log):
            check(driver.wait() == 0, f"a run from S3 to S3 ends ({log})")
        check_equal(reference, "s3a://drill/out", "on S3")


DRILLS = {"driver": kill_drivers, "executor": kill_executor, "s3": on_s3}


def main() -> None:
    if len(sys.argv) < 2 or not DRILLS.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    # Leaving by an exception ends the servers too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = Path(sys.argv[1]).absolute()
    os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{folder}/mlflow.db"
    config, reference = folder / "sample/config.yaml", folder / "local"
    if not config.exists():
        write_sample(config.parent)
    with local_run(config, reference) as run:
        check(run.wait() == 0, "the local run ends")
    for name in sys.argv[2:] or DRILLS:
        DRILLS[name](config, reference)


if __name__ == "__main__":
    main()
