"""A quiet Spark session with the GraphFrames jar."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from graphframes import GraphFrame
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from clickalign.config.machine import SparkSettings
from clickalign.errors import UserError
from clickalign.pipeline.spark.java import require_java
from clickalign.pipeline.spark.partitions import DICTIONARY_BYTES, partition_count
from clickalign.pipeline.spark.site import Site, beside
from clickalign.storage import Location

BYTES_PER_PARTITION = 24 * 2**20
# On less input, the JVM's optimising compiler takes more time than it saves.
QUICK_JVM_BELOW = 100 * 2**20
_QUICK_JVM = " -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:MetaspaceSize=256m"
# On still less, so do compiling each query's code and planning it anew after each shuffle.
UNCOMPILED_BELOW = 2 * 2**20
_UNCOMPILED = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
}
_JVM_OPTIONS = "-XX:+UseParallelGC -XX:TrimNativeHeapInterval=5000 -Darrow.enable_unsafe_memory_access=true"
_SQL = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "50000",
    # Under any lower limit, Spark 4 measures the whole batch again after each row.
    "spark.sql.execution.arrow.maxBytesPerBatch": str(2**31 - 1),
    "spark.sql.execution.replaceHashWithSortAgg": "true",
    "spark.sql.constraintPropagation.enabled": "false",
    # With larger tasks, one core often waits for another's last.
    "spark.sql.adaptive.advisoryPartitionSizeInBytes": "16m",
}
_STATIC = {
    "spark.hadoop.parquet.dictionary.page.size": str(DICTIONARY_BYTES),
    "spark.python.sql.dataFrameDebugging.enabled": "false",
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
    "spark.sql.autoBroadcastJoinThreshold": "32m",
}


def start_spark(
    settings: SparkSettings,
    input_bytes: int = 0,
    tables: bool = False,
    meanwhile: Callable[[], None] = lambda: None,
) -> SparkSession:
    """The running session or a new one, set up for input of this size. With `tables`, it sees a Hive metastore.

    `meanwhile` runs while Python would only wait for a new JVM. Its faults are passed over.
    """
    if is_connect():
        return SparkSession.builder.getOrCreate()
    spark = SparkSession.getActiveSession() or _new_session(settings, input_bytes, tables, meanwhile)
    # Spark's default of 200 partitions is far too many for a laptop's log, and too few for a large one.
    key = "spark.sql.shuffle.partitions"
    if settings.partitions or not spark.sparkContext.getConf().contains(key):
        spark.conf.set(key, settings.partitions or partition_count(spark, input_bytes, BYTES_PER_PARTITION))
    return spark


def is_connect() -> bool:
    active = SparkSession.getActiveSession()
    return not hasattr(active, "sparkContext") if active else "SPARK_REMOTE" in os.environ


def _new_session(
    settings: SparkSettings, input_bytes: int, tables: bool, meanwhile: Callable[[], None]
) -> SparkSession:
    """In the JVM of spark-submit when that started this process, else in one whose output goes to a log.

    The config's settings overrule the site's spark-defaults.conf, and that overrules this module's.
    """
    site, chosen = Site.find(), _chosen(settings)
    given = site.defaults() | chosen
    ours = _STATIC | ({"spark.sql.catalogImplementation": "hive"} if tables else {})
    if not _is_submitted():
        require_java()
        ours |= _launch_options(settings, given, None if tables else input_bytes) | _graphframes(
            settings, site, given
        )
    no_jar = (
        f"Spark could not load GraphFrames ({site.graphframes()}). Without access to Maven Central, list "
        "that jar and the jars that it depends on under spark.jars."
    )
    builder = SparkSession.builder.appName("clickalign").config(map={**chosen, **beside(given, ours)})
    try:
        with _child_output_logged() as log, ThreadPoolExecutor(1) as helper:
            helper.submit(meanwhile)
            spark = builder.getOrCreate()
    except (PySparkException, Py4JError) as error:
        unresolved = "unresolved dependency" in log.read_text(errors="replace")
        cause = " ".join(str(error).partition("\n\tat ")[0].split())[:300]
        message = no_jar if unresolved else f"Spark did not start: {cause}"
        raise UserError(f"{message} Its log is {log}.") from error
    started = spark.sparkContext.getConf()
    for key, value in _SQL.items():
        if not started.contains(key):
            spark.conf.set(key, value)
    if not _has_graphframes(spark):
        raise UserError(no_jar)
    return spark


def _is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def _chosen(settings: SparkSettings) -> dict[str, str]:
    """What the config says itself. Under spark-submit, the master and the heap are settled already."""
    named = {} if _is_submitted() else {"master": "spark.master", "memory": "spark.driver.memory"}
    said = {
        key: getattr(settings, field) for field, key in named.items() if field in settings.model_fields_set
    }
    return said | {
        key: str(value).lower() if isinstance(value, bool) else str(value)
        for key, value in settings.conf.items()
    }


def _launch_options(
    settings: SparkSettings, given: Mapping[str, str], input_bytes: int | None
) -> dict[str, str]:
    """The size of a table is not known."""
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    options = {"spark.master": settings.master, "spark.driver.memory": settings.memory}
    if given.get("spark.master", settings.master).startswith("local"):
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        quick = _QUICK_JVM * (input_bytes is not None and input_bytes < QUICK_JVM_BELOW)
        options |= _ON_ONE_MACHINE | {"spark.driver.extraJavaOptions": _JVM_OPTIONS + quick}
        options |= _UNCOMPILED if input_bytes and input_bytes < UNCOMPILED_BELOW else {}
    return options


def _graphframes(settings: SparkSettings, site: Site, given: Mapping[str, str]) -> dict[str, str]:
    if jars := [str(jar) for path in settings.jars for jar in Location.of(path).files()]:
        return {"spark.jars": ",".join(jars)}
    return {} if site.has_graphframes(given) else {"spark.jars.packages": site.graphframes()}


def _has_graphframes(spark: SparkSession) -> bool:
    vertices = spark.range(0)
    try:
        GraphFrame(vertices, vertices.selectExpr("id AS src", "id AS dst"))
    except Py4JError:
        return False
    return True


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
