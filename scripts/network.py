"""The drill in which the driver, the master, two workers and S3 share a network and no folder."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import namespaces
import pyarrow.fs as pafs
from checks import check, check_equal
from loopback import (
    Host,
    free_port,
    standalone_cluster,
    started,
    wait_for_line,
    wait_until,
)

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
        if namespaces.run_inside([sys.argv[0], reference.parent, "network", *until]):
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
