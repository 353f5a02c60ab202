"""Drills on one machine: a JVM that dies, a disk that fills up, and tables in a Hive metastore."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
from checks import check, local_run
from loopback import differing, started, wait_until

from clickalign.storage import Location

MAKE_TABLE = """
import sys
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[1]").enableHiveSupport().getOrCreate()
spark.read.csv(sys.argv[1], sep="\\t", header=True).write.saveAsTable("clicks")
"""


def check_told(run: subprocess.Popen, log: Path, cause: str) -> None:
    failed, output = run.wait() == 1, log.read_text()
    told = output.count("clickalign: ") == 1 and cause in output and "Traceback" not in output
    check(failed and told, f'one message says "{cause}", with no traceback ({log})')


def dead_jvm(config: Path, reference: Path) -> None:
    out = reference.with_name("dead-jvm")
    shutil.rmtree(out, ignore_errors=True)
    with local_run(config, out) as run:
        wait_until(lambda: any(out.glob("stages/build-*/*/_SUCCESS")), "a first table")
        (jvm,) = (child for child in psutil.Process(run.pid).children() if child.name() == "java")
        jvm.kill()
        check_told(run, out.with_suffix(".log"), "JVM stopped")


def full_disk(config: Path, reference: Path) -> None:
    out = reference.with_name("full-disk")
    out.mkdir(exist_ok=True)
    small = [
        "unshare",
        "--mount",
        "--map-root-user",
        "sh",
        "-c",
        'mount -t tmpfs -o size=64k none "$0" && exec "$@"',
        out,
    ]
    command = [*small, sys.executable, "-m", "clickalign", "run", config, "--out", out]
    with started(command, out.with_suffix(".log"), os.environ) as run:
        check_told(run, out.with_suffix(".log"), "A disk filled up")


def hive_tables(config: Path, reference: Path) -> None:
    """Only the site's spark-defaults.conf says where the metastore is."""
    folder = reference.with_name("hive")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "spark-defaults.conf").write_text(
        f"spark.hadoop.javax.jdo.option.ConnectionURL jdbc:derby:;databaseName={folder}/derby;create=true\n"
        f"spark.sql.warehouse.dir {folder}/warehouse\n"
        "spark.ui.enabled false\n"
    )

    def ends(name: str, *arguments: object) -> bool:
        environment = os.environ | {"SPARK_CONF_DIR": str(folder), "SPARK_LOCAL_IP": "127.0.0.1"}
        with started([sys.executable, *arguments], folder / name / "log", environment) as process:
            return process.wait() == 0

    check(ends("make", "-c", MAKE_TABLE, config.with_name("clicks.tsv")), "a plain Spark job stores a table")
    run = ["run", config, "--out", folder / "out", "--set", "clicks={table: clicks}", "--until", "mine"]
    check(ends("run", "-m", "clickalign", *run), "a run reads it")
    check(
        set(differing(Location.of(reference), Location.of(folder / "out"))) <= {"dropped_clicks"},
        "as it does the file",
    )
    parse = ["parse", "--model", reference / "model", "--table", "clicks", "--out", folder / "parsed"]
    check(ends("parse", "-m", "clickalign", *parse), "and so does parse --table")
    rows = len(config.with_name("clicks.tsv").read_text().splitlines()) - 1
    check(Location.of(folder / "parsed").count_rows() == rows, f"all {rows:,} rows of it")
