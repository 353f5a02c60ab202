"""Faults on purpose. After each one the datasets must equal those of an undisturbed local run.

    python scripts/drill.py FOLDER [driver] [executor] [jvm] [disk] [hive] [network]
    python scripts/drill.py FOLDER network --until label

`disk` needs Linux. `network` also needs iproute2 and SeaweedFS's `weed` on PATH, and downloads hadoop-aws.
"""

import json
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import namespaces
import psutil
from checks import check, check_equal, local_run
from loopback import (
    HOST,
    free_port,
    mlflow_server,
    standalone_cluster,
    wait_for_line,
    wait_until,
)
from machine import dead_jvm, full_disk, hive_tables
from network import on_network

from clickalign.examples.movies.sample import write_sample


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


DRILLS = {
    "driver": kill_drivers,
    "executor": kill_executor,
    "jvm": dead_jvm,
    "disk": full_disk,
    "hive": hive_tables,
    "network": on_network,
}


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
