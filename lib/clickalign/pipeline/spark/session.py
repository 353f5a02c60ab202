"""A quiet Spark session with the GraphFrames jar."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyspark
from py4j.protocol import Py4JError
from pyspark.errors import PySparkRuntimeError
from pyspark.sql import SparkSession

from clickalign.config.machine import SparkSettings
from clickalign.errors import UserError
from clickalign.pipeline.spark.partitions import DICTIONARY_BYTES, partition_count
from clickalign.pipeline.spark.shipping import graphframes_coordinate
from clickalign.storage import Location

OLDEST_JAVA = 17
BYTES_PER_PARTITION = 24 * 2**20
# On less input, the JVM's optimising compiler takes more time than it saves.
QUICK_JVM_BELOW = 100 * 2**20
_JVM_OPTIONS = "-XX:+UseParallelGC -Darrow.enable_unsafe_memory_access=true"
_ALWAYS = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "50000",
    # Under any lower limit, Spark 4 measures the whole batch again after each row.
    "spark.sql.execution.arrow.maxBytesPerBatch": str(2**31 - 1),
    "spark.hadoop.parquet.dictionary.page.size": str(DICTIONARY_BYTES),
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    # With larger tasks, one core often waits for another's last.
    "spark.sql.adaptive.advisoryPartitionSizeInBytes": "16m",
    "spark.ui.showConsoleProgress": "false",
    # Spark gives each Python worker one core.
    "spark.executorEnv.POLARS_MAX_THREADS": "1",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    # NumPy's temporary arrays then reuse memory, where glibc would ask the system for new pages each time.
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(128 * 2**20),
    # Arrow shares that memory, in place of holding a pool of its own.
    "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": "system",
}
_ON_ONE_MACHINE = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.python.daemon.module": "clickalign.pipeline.spark.worker",
    "spark.sql.autoBroadcastJoinThreshold": "32m",
}


def require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(str(Path(home, "bin", "java")) if home else "java")
    mend = f"Spark needs Java {OLDEST_JAVA} or later: install a JDK, and put it on PATH or set JAVA_HOME."
    if java is None:
        raise UserError(f"No Java was found {f'in JAVA_HOME ({home})' if home else 'on PATH'}. {mend}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    major = re.search(r'version "(\d+)', banner)
    if major is None or int(major[1]) < OLDEST_JAVA:
        raise UserError(f"{java} is too old or does not run ({banner.strip()[:80]}). {mend}")


def start_spark(settings: SparkSettings, input_bytes: int = 0) -> SparkSession:
    """The running session or a new one, set up for input of this size."""
    spark = SparkSession.getActiveSession() or _new_session(settings, input_bytes)
    # Spark's default of 200 partitions is far too many for a laptop's log, and too few for a large one.
    key = "spark.sql.shuffle.partitions"
    if settings.partitions or not spark.sparkContext.getConf().contains(key):
        spark.conf.set(key, settings.partitions or partition_count(spark, input_bytes, BYTES_PER_PARTITION))
    return spark


def _new_session(settings: SparkSettings, input_bytes: int) -> SparkSession:
    """In the JVM of spark-submit when that started this process, else in one whose output goes to a log."""
    options: dict[str, str | int | float | bool] = dict(_ALWAYS)
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        require_java()
        options |= _launch_options(settings, input_bytes)
    no_jar = (
        f"Spark could not load GraphFrames ({graphframes_coordinate(pyspark.__version__)}). Without access "
        "to Maven Central, list that jar and the jars that it depends on under spark.jars."
    )
    builder = SparkSession.builder.appName("clickalign")
    for key, value in (options | settings.conf).items():
        builder = builder.config(key, value)
    try:
        with _child_output_logged() as log:
            spark = builder.getOrCreate()
    except (PySparkRuntimeError, Py4JError) as error:
        unresolved = "unresolved dependency" in log.read_text(errors="replace")
        raise UserError(f"{no_jar if unresolved else 'Spark did not start.'} Its log is {log}.") from error
    try:
        loader = spark.sparkContext._gateway.jvm.Thread.currentThread().getContextClassLoader()  # type: ignore[union-attr]
        loader.loadClass("org.graphframes.GraphFramePythonAPI")
    except Py4JError as error:
        raise UserError(no_jar) from error
    return spark


def _launch_options(settings: SparkSettings, input_bytes: int) -> dict[str, str]:
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    options = {"spark.master": settings.master, "spark.driver.memory": settings.memory}
    if settings.master.startswith("local"):
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        quick = " -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m" * (input_bytes < QUICK_JVM_BELOW)
        options |= _ON_ONE_MACHINE | {"spark.driver.extraJavaOptions": _JVM_OPTIONS + quick}
    if jars := [str(jar) for path in settings.jars for jar in Location.of(path).files()]:
        return options | {"spark.jars": ",".join(jars)}
    return options | {"spark.jars.packages": graphframes_coordinate(pyspark.__version__)}


@contextmanager
def _child_output_logged() -> Iterator[Path]:
    """The JVM keeps the descriptors that it starts with, so its noise stays in the log afterwards."""
    sys.stdout.flush()
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with tempfile.NamedTemporaryFile(prefix="clickalign-spark-", suffix=".log", delete=False) as file:
        for descriptor in saved:
            os.dup2(file.fileno(), descriptor)
    try:
        yield Path(file.name)
    finally:
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)
