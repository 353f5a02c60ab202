"""A log's files as counts that can be stored: with no private query, no URL's secret and no visitor's id."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

import polars as pl
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from clickalign.config.sources import ClickSource
from clickalign.formats.clicks import without_private_numbers
from clickalign.formats.files import Reader, Share
from clickalign.formats.joined import shown_url
from clickalign.formats.log import click_reader
from clickalign.formats.tables import per_distinct
from clickalign.pipeline.ingest.readers import map_frames, read_files
from clickalign.pipeline.ingest.scans import SPLIT_BYTES, scan_file, scan_table
from clickalign.storage import Location
from clickalign.text.pages import PageRule

# Each is a part of the plan. With more large files than this, one task for each of the rest is enough.
MAX_SPLIT_FILES = 128
# A remainder tells a number from most of a catalog's codes, and gives no number away.
DOUBT_MODULUS = 1_000_003
_KEYS = {
    **dict.fromkeys(("text", "page", "others", "doubts", "dropped"), pl.String),
    **{"date": pl.Date, "identity": pl.Int64, "once": pl.Boolean},
    **{"search": pl.Int64, "time": pl.Int64, "is_search": pl.Boolean},
}
_TALLY = pl.Schema(
    {
        **_KEYS,
        **dict.fromkeys(("query", "shown", "place", "file"), pl.String),
        **dict.fromkeys(("clicks", "largest", "rows"), pl.Int64),
    }
)
STORED = (
    "text string, query string, page long, others array<long>, shown string, date date, clicks long, "
    "largest long, rows long, identity long, once boolean, search long, time long, is_search boolean, "
    "doubts string, dropped string, place string, file string"
)
"""`page` is a digest of the clicked page, and `others` those of the listed pages that it could be, in order.

`query` is null where it equals `text`. `largest` is the count of the largest row. `doubts` are the remainders of
the numbers that look private, by which a run sees that a change in the catalog's codes concerns the file.
`file` is the file's key.
"""


class LogFile(NamedTuple):
    key: str
    source: ClickSource
    file: Location | None
    """None for a Spark table."""

    @property
    def name(self) -> str:
        return str(self.file or self.source.table)


@dataclass(frozen=True)
class Tallier:
    rule: PageRule
    codes: pl.Series
    min_clicks_to_show: int

    def tally(self, clicks: pl.DataFrame, key: str) -> pl.DataFrame:
        """Adds up one batch. Its dropped rows become a row for each reason, so they cost no later step."""
        doubts = per_distinct(clicks["number"], lambda numbers: " ".join(map(doubt_of, numbers.split())))
        clicks = without_private_numbers(clicks, self.codes)
        forms = (
            per_distinct(clicks["url"], self._forms)
            .str.splitn("\0", 2)
            .struct.rename_fields(["page", "others"])
        )
        clicks = clicks.with_columns(forms.struct.unnest()).with_columns(
            page=pl.coalesce("page", "url"), doubts=doubts
        )
        counted = clicks.group_by(*_KEYS).agg(
            pl.max("query"),
            pl.when(pl.col("dropped").is_not_null()).then("place").min().alias("place"),
            pl.sum("clicks"),
            largest=pl.max("clicks"),
            rows=pl.len(),
        )
        counted = counted.with_columns(clicks=pl.when("once").then(1).otherwise("clicks"))
        shown = shown_url(pl.col("page"), pl.sum("clicks").over("page"), self.min_clicks_to_show)
        typed = pl.when(pl.col("query") != pl.col("text")).then("query")
        return counted.with_columns(query=typed, shown=shown, file=pl.lit(key))

    def _forms(self, url: str) -> str | None:
        if self.rule.is_plain(url):
            return None
        return "\0".join(dict.fromkeys([self.rule.unlisted(url), *self.rule.candidates(url)]))


def doubt_of(digits: str) -> str:
    return str(int(digits[-30:]) % DOUBT_MODULUS)


def tally_files(
    spark: SparkSession, logs: Sequence[LogFile], tallier: Tallier, split_above: int = SPLIT_BYTES
) -> DataFrame:
    """The `STORED` rows of all the files, in one job with no shuffle."""
    large = [log for log in logs if log.file and log.file.info().size > split_above][:MAX_SPLIT_FILES]
    scans = {log.key: scan for log in large if log.file and (scan := scan_file(spark, log.file, log.source))}
    scans |= {log.key: scan_table(spark, log.source) for log in logs if log.file is None}
    parts = [
        map_frames(scan.rows, partial(_tally_batch, tallier, scan.clicks, key), _TALLY)
        for key, scan in scans.items()
    ]
    if whole := [log for log in logs if log.key not in scans]:
        idle_cores = len(whole) < spark.sparkContext.defaultParallelism
        readers = [
            Reader(log.file, partial(_tally_file, tallier, log), idle_cores) for log in whole if log.file
        ]
        parts.append(read_files(spark, readers, _TALLY))
    digests = {
        "page": F.when(F.col("page").isNotNull(), F.xxhash64("page")),
        "others": F.transform(F.split("others", "\0"), lambda page: F.xxhash64(page)),
    }
    return reduce(lambda left, right: left.unionByName(right), parts).withColumns(digests)


def _tally_file(tallier: Tallier, log: LogFile, share: Share) -> Iterator[pl.DataFrame]:
    """The executor settles the file's layout, which for hundreds of files would keep the driver busy."""
    assert log.file
    return (tallier.tally(clicks, log.key) for clicks in click_reader(log.file, log.source).read(share))


def _tally_batch(
    tallier: Tallier, clicks: Callable[[pa.RecordBatch], pl.DataFrame], key: str, batch: pa.RecordBatch
) -> list[pl.DataFrame]:
    return [tallier.tally(clicks(batch).with_columns(place=pl.lit(None, pl.String)), key)]
