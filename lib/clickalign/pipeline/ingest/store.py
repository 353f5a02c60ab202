"""Each log file's counts, kept from run to run under a key of its content and of all that reading it depends on."""

import hashlib
import json
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import polars as pl
from pydantic import BaseModel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from clickalign.config.sources import ClickSource
from clickalign.errors import UserError
from clickalign.formats.files import files_of
from clickalign.pipeline.ingest.scans import SCAN_SETTINGS
from clickalign.pipeline.ingest.tally import STORED, LogFile, Tallier, doubt_of, tally_files
from clickalign.storage import Location

FORMAT_VERSION = 1
_SUMMARY = "_summary.json"
# Spark would start a task for each file's folder, only to list it.
_LISTING = {"spark.sql.sources.parallelPartitionDiscovery.threshold": "10000"}
# A task's rows come file by file, so Spark need not sort them to write each file's.
_WRITING = {"spark.sql.maxConcurrentOutputFileWriters": "8"}


class Summary(BaseModel):
    """What a file holds. It is written last, and marks the counts as whole."""

    format: int = FORMAT_VERSION
    days: dict[date, int] = {}
    """The rows of clicks on each day."""
    undated: int = 0
    dropped: dict[str, tuple[int, str | None]] = {}
    """For each reason, the rows and the place of one."""
    largest: int = 0
    has_searches: bool = False
    has_visitors: bool = False
    has_counted_rows: bool = False
    doubts: list[str] = []
    codes: list[str] = []
    """The catalog's codes that the file's doubtful numbers could have been, when it was read."""

    @property
    def rows(self) -> int:
        return sum(self.days.values()) + self.undated + sum(rows for rows, _ in self.dropped.values())


def rows_by_day(summaries: Iterable[Summary]) -> Counter[date]:
    total = Counter[date]()
    for summary in summaries:
        total.update(summary.days)
    return total


@dataclass
class CountStore:
    spark: SparkSession
    folder: Location
    tallier: Tallier
    version: str
    """Of the code that reads."""

    def files(self, sources: Sequence[ClickSource]) -> list[LogFile]:
        """Copies of one file have the same key. A Spark table has a new one each time."""
        files = [LogFile(self._key(file, each), each, file) for each in sources for file in files_of(each)]
        tables = [LogFile(uuid.uuid4().hex, each, None) for each in sources if each.table]
        return list({(log.key, log.name): log for log in files + tables}.values())

    def update(self, logs: Mapping[str, LogFile]) -> tuple[dict[str, Summary], list[LogFile]]:
        """Leaves the counts of these files and no others. Gives their summaries, and the files that it read."""
        summaries = {key: summary for key in logs if (summary := self._stored(key))}
        kept = {self._place(key) for key in summaries}
        for place in set(self.folder.children()) - kept:
            if not place.info().is_file:
                (place / _SUMMARY).remove()
            place.remove()
        if new := [log for key, log in logs.items() if key not in summaries]:
            with _settings(self.spark, SCAN_SETTINGS | _WRITING):
                counts = tally_files(self.spark, new, self.tallier)
                counts.write.partitionBy("file").mode("append").parquet(self.folder.hadoop_uri)
            summaries |= self._summarise(new)
        return summaries, new

    def rows(self) -> DataFrame:
        with _settings(self.spark, _LISTING):
            stored = self.spark.read.schema(STORED).parquet(self.folder.spark_uri)
        return stored.withColumn("query", F.coalesce("query", "text"))

    def _key(self, file: Location, source: ClickSource) -> str:
        """The catalog enters only by its URLs' parameters, which a few new products leave as they are."""
        reading = [
            source.model_dump(exclude={"path"}),
            file.name.lower().rpartition(".")[2],
            self.version,
            pl.__version__,
        ]
        keeping = [sorted(self.tallier.rule.needed), self.tallier.min_clicks_to_show, FORMAT_VERSION]
        return hashlib.sha256(json.dumps([file.fingerprint(), reading, keeping]).encode()).hexdigest()[:24]

    def _place(self, key: str) -> Location:
        return self.folder / f"file={key}"

    def _stored(self, key: str) -> Summary | None:
        if not (self._place(key) / _SUMMARY).exists():
            return None
        summary = Summary.model_validate((self._place(key) / _SUMMARY).read_json())
        return summary if summary.codes == self._codes_like(summary.doubts) else None

    @cached_property
    def _codes_by_doubt(self) -> dict[str, list[str]]:
        codes = defaultdict(list)
        for code in self.tallier.codes.sort():
            codes[doubt_of(code)].append(code)
        return codes

    def _codes_like(self, doubts: Sequence[str]) -> list[str]:
        return [code for doubt in doubts for code in self._codes_by_doubt.get(doubt, [])]

    def _summarise(self, logs: Sequence[LogFile]) -> dict[str, Summary]:
        summaries = {log.key: Summary() for log in logs}
        rows = self.rows().where(F.col("file").isin(list(summaries)))
        counted = (F.col("identity").isNotNull() & ~F.col("once")).alias("counted")
        kinds = rows.groupBy("file", "date", "dropped", "place", "doubts", "is_search", "once", counted)
        for kind in kinds.agg(F.sum("rows").alias("rows"), F.max("largest").alias("largest")).collect():
            _add(summaries[kind["file"]], kind.asDict())
        for log in logs:
            if log.file and self._key(log.file, log.source) != log.key:
                raise UserError(f"{log.file} changed while it was being read. Run again when it is complete.")
            summary = summaries[log.key]
            summary.doubts = sorted(set(summary.doubts))
            summary.codes = self._codes_like(summary.doubts)
            (self._place(log.key) / _SUMMARY).write_json(summary.model_dump(mode="json"))
        return summaries


def _add(summary: Summary, kind: dict[str, Any]) -> None:
    summary.doubts += (kind["doubts"] or "").split()
    if kind["is_search"]:
        summary.has_searches = True
    elif reason := kind["dropped"]:
        rows, place = summary.dropped.get(reason, (0, None))
        summary.dropped[reason] = rows + kind["rows"], min(filter(None, [place, kind["place"]]), default=None)
    else:
        if day := kind["date"]:
            summary.days[day] = summary.days.get(day, 0) + kind["rows"]
        else:
            summary.undated += kind["rows"]
        summary.largest = max(summary.largest, kind["largest"])
        summary.has_visitors |= kind["once"]
        summary.has_counted_rows |= kind["counted"]


@contextmanager
def _settings(spark: SparkSession, settings: Mapping[str, str]) -> Iterator[None]:
    before = {key: spark.conf.get(key, None) for key in settings}
    for key, value in settings.items():
        spark.conf.set(key, value)
    try:
        yield
    finally:
        for key, old in before.items():
            spark.conf.unset(key) if old is None else spark.conf.set(key, old)
