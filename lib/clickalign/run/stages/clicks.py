"""The stage that reads the log's new files, and adds up the counts of all."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.errors import UserError
from clickalign.formats.clicks import NO_QUERY, NOT_A_CLICK, REPEAT
from clickalign.pipeline.ingest import pages, repeats
from clickalign.pipeline.ingest.counts import aggregate_clicks
from clickalign.pipeline.ingest.outliers import LARGE_ROW, cut_down, find_outliers
from clickalign.pipeline.ingest.public import common_words, public_words
from clickalign.pipeline.ingest.recency import faded_parts, newest_day, window_start
from clickalign.pipeline.ingest.store import CountStore, Summary, rows_by_day
from clickalign.pipeline.ingest.tally import LogFile, Tallier
from clickalign.run.digest import package_digest
from clickalign.run.stages.dropped import Dropped, good_rows, record_dropped
from clickalign.run.work import KEPT, Work

STORE = "counts"
"""Beside the stages' folders, since it outlives them."""
_OUTLIERS = pa.schema(
    {
        **dict.fromkeys(("query", "text", "url", "file"), pa.string()),
        **{"day": pa.date32(), "clicks": pa.int64(), "counted": pa.int64()},
    }
)


def clicks(work: Work) -> None:
    config, store = work.config, _open_store(work)
    files = store.files(config.clicks)
    # Of a file's copies, the one with the shortest name is the original.
    logs = {log.key: log for log in sorted(files, key=lambda log: (len(log.name), log.name), reverse=True)}
    summaries, read = store.update(logs)
    work.counts["log files"] = {"read": len(read), "counted before": len(logs) - len(read)}
    newest = newest_day(rows_by_day(summaries.values()))
    first_day = window_start(newest, config.recency.window_days)

    rows = store.rows().where(F.col("dropped").isNull())
    listed = pages.catalog_pages(work.table("urls"), work.table("varied_pages"))
    clicked = pages.clicked_pages(rows.where(F.col("page").isNotNull()), listed)
    if any(summary.has_searches for summary in summaries.values()):
        rows = repeats.with_queries(rows)
    rows = rows.where(F.col("text").isNotNull() & (F.col("date").isNull() | (F.col("date") >= first_day)))
    shared = [day for day in repeats.shared_days(summaries.values()) if day >= first_day]
    clicked, (rows, repeated) = work.together(
        partial(work.save, "clicked_pages", clicked), partial(_without_repeats, work, rows, shared, logs)
    )
    rows = pages.with_urls(rows, clicked)
    if any(summary.has_visitors for summary in summaries.values()):
        rows = repeats.once_a_visitor(rows)
    rows = _without_outliers(work, rows, logs, max(summary.largest for summary in summaries.values()))
    log = work.save(
        "log", aggregate_clicks(rows, faded_parts(newest, config.recency.half_life_days), config.min_clicks)
    )

    dropped = [*_dropped_by_file(files, logs, summaries), *_before(first_day, logs, summaries), *repeated]
    public = public_words(
        kept_clicks(work), work.table("gazetteer"), common_words(config.language.code), config.privacy
    )
    work.together(
        partial(_account, work, log, dropped, sum(summaries[each.key].rows for each in files)),
        partial(work.save, "public_words", public),
    )


def kept_clicks(work: Work) -> DataFrame:
    return good_rows(work.table("log"))


def listed_urls(work: Work) -> DataFrame:
    """(entity, url) for the catalog's pages that were clicked, as the log spells them."""
    return work.table("clicked_pages").select(F.explode("entities").alias("entity"), "url").distinct()


def _open_store(work: Work) -> CountStore:
    (rule, varied), codes = work.together(
        partial(pages.varied_pages, work.table("urls")),
        partial(pages.collect_codes, good_rows(work.table("triples"))),
    )
    work.save_sample("varied_pages", varied)
    tallier = Tallier(rule, codes, work.config.privacy.min_searches)
    return CountStore(work.spark, work.folder.parent / STORE, tallier, package_digest())


def _dropped_by_file(
    files: Sequence[LogFile], logs: Mapping[str, LogFile], summaries: Mapping[str, Summary]
) -> list[Dropped]:
    copies = [log for log in files if log.name != logs[log.key].name]
    return [
        *(Dropped(log.name, "repeat of another file", summaries[log.key].rows, None) for log in copies),
        *(
            Dropped(log.name, reason, *rest)
            for key, log in logs.items()
            for reason, rest in summaries[key].dropped.items()
        ),
    ]


def _before(first_day: date, logs: Mapping[str, LogFile], summaries: Mapping[str, Summary]) -> list[Dropped]:
    old = {key: sum(rows for day, rows in summaries[key].days.items() if day < first_day) for key in logs}
    return [Dropped(logs[key].name, "before recency.window_days", rows, None) for key, rows in old.items()]


def _without_repeats(
    work: Work, rows: DataFrame, days: list[date], logs: Mapping[str, LogFile]
) -> tuple[DataFrame, list[Dropped]]:
    if not days:
        return rows, []
    repeated = work.save("repeated", repeats.repeated_rows(rows, days))
    if not work.size("repeated"):
        return rows, []
    totals = repeated.groupBy("file").sum("rows").collect()
    kept = rows.join(repeated, ["identity", "date", "file"], "left_anti")
    return kept, [Dropped(logs[key].name, REPEAT, count, None) for key, count in totals]


def _without_outliers(work: Work, rows: DataFrame, logs: Mapping[str, LogFile], largest: int) -> DataFrame:
    """Writes the table `outliers`, for the report."""
    found = find_outliers(rows).toArrow() if largest >= LARGE_ROW else _OUTLIERS.empty_table()
    named = [
        row | {"file": logs[row["file"]].name, "day": row["date"], "clicks": row["largest"], "counted": 1}
        for row in sorted(found.to_pylist(), key=lambda row: (-row["largest"], str(row)))
    ]
    work.save_sample("outliers", pa.Table.from_pylist(named, _OUTLIERS))
    return cut_down(rows, found) if named else rows


def _account(work: Work, log: DataFrame, dropped: list[Dropped], total: int) -> None:
    """The rows that are neither in the log nor dropped yet are clicks whose search is in no file."""
    added = work.count("clicks", log, "dropped", "rows")
    late = {NO_QUERY: total - sum(added.values()) - sum(each.rows for each in dropped), **added}
    kept = late.pop(KEPT, 0)
    counts = record_dropped(
        work, "clicks", kept, [*dropped, *(Dropped(None, *each, None) for each in late.items())]
    )
    if not kept:
        reasons = "; ".join(f"{reason}: {rows:,}" for reason, rows in counts.items())
        mend = " List the events that are clicks under clicks.actions." if NOT_A_CLICK in counts else ""
        raise UserError(f"The click log has no usable row ({reasons or 'it is empty'}).{mend}")
