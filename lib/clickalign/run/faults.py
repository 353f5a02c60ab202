"""Faults of the machine or the cluster, told in one message."""

import io
import logging
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

from py4j.protocol import Py4JError
from pyspark.sql import SparkSession

from clickalign.errors import UserError
from clickalign.storage import Location

_RAISED_ON_EXECUTOR = re.compile(rf"{UserError.__module__}\.{UserError.__name__}: (.*)")
_RESUMES = "A rerun keeps the finished stages."
# What a fault's text holds, and what to say of it.
_KNOWN = {
    r"java\.lang\.OutOfMemoryError": "Spark ran out of memory {during}. Raise spark.memory or spark.partitions.",
    r"No space left on device|Disk quota exceeded": (
        "A disk filled up {during}: that of --out, or Spark's spark.local.dir. Free some space."
    ),
    r"Read-only file system|Permission denied|Mkdirs failed|Failed to create a temp directory": (
        "A folder could not be written {during}: {line}. Mend that, or choose another --out or spark.local.dir."
    ),
    r"No FileSystem for scheme|Class org\.apache\.hadoop\.fs\.\S+ not found": (
        "Spark lacks the connector for a URI {during}: {line}. Add hadoop-aws for S3, or gcs-connector for gs://, "
        "to spark.jars.packages."
    ),
    r"No module named 'clickalign'": (
        "The executors lack clickalign {during}. Start the job with scripts/submit.sh, or set spark.master to local[*]."
    ),
    r"Python worker exited unexpectedly": (
        "A Python worker was killed {during}, as happens when the machine runs out of memory. Raise spark.partitions."
    ),
}


@contextmanager
def explained(during: str) -> Iterator[None]:
    """An error of no known cause passes through with its traceback.

    When the JVM dies, several of pyspark's threads print tracebacks. So what they print is held until the end.
    """
    held, quiet = io.StringIO(), logging.NullHandler()
    # With a handler there, py4j's logging adds none that writes to the terminal.
    logging.root.addHandler(quiet)
    try:
        with redirect_stderr(held):
            yield
    except UserError:
        raise
    except Exception as error:
        if message := _explanation(during, error):
            raise UserError(message) from error
        raise
    finally:
        if held.tell() and not _jvm_stopped():
            sys.stderr.write(held.getvalue())
        logging.root.removeHandler(quiet)


def _jvm_stopped() -> bool:
    try:
        SparkSession.getActiveSession()
    except Py4JError, ConnectionError:
        return True
    return False


def _explanation(during: str, error: Exception) -> str | None:
    if _jvm_stopped():
        return f"Spark's JVM stopped {during}, as it does when the machine runs out of memory. {_RESUMES}"
    text = str(error)
    if raised := _RAISED_ON_EXECUTOR.search(text):
        return raised[1]
    for sign, message in _KNOWN.items():
        if found := re.search(f".{{0,200}}(?:{sign}).{{0,100}}", text):
            return f"{message.format(during=during, line=found[0].strip())} {_RESUMES}"
    return None


def require_shared(spark: SparkSession, places: Sequence[Location]) -> None:
    """Executors that write to disks of their own would leave the driver with a part of each table."""
    context, paths = spark.sparkContext, [place.path for place in places if place.is_local]
    if str(context.master).startswith("local") or not paths:
        return
    tasks = context.range(context.defaultParallelism, numSlices=context.defaultParallelism)
    if unseen := tasks.flatMap(lambda _: [path for path in paths if not Path(path).exists()]).collect():
        raise UserError(
            f"An executor cannot see {unseen[0]}. On a cluster, give the inputs and --out as URIs (s3a://, "
            "hdfs://), or keep them on a disk that every machine mounts at the same path."
        )
