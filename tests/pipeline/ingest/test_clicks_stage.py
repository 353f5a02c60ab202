"""The clicks stage on small catalogs and logs, against the readers in one process and against plain sums."""

import itertools
import json
import os
import random
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import polars as pl
import pyarrow as pa
import pytest

from clickalign.config.settings import Config
from clickalign.config.sources import ClickSource
from clickalign.formats.joined import as_listed
from clickalign.formats.triples import triple_frame
from clickalign.pipeline.ingest.recency import newest_day
from clickalign.pipeline.ingest.tally import LogFile, Tallier, tally_files
from clickalign.run.stages.clicks import clicks
from clickalign.run.work import Work
from clickalign.setup.sample import sample_clicks
from clickalign.storage import Location
from clickalign.text.pages import PageRule

SITE, CODE = "shop.example", "2125550188"
URLS = [
    *(f"{SITE}/p/{name}" for name in ("old", "new", "cap")),
    *(f"{SITE}/i.php?ref={n}" for n in (1, 2)),
    "b1",
]
SECRETS = ["zqtoken", "zqpath", "zqref", "zqvisitor", "zqmail", "555-0134", "5550134"]
_numbers = itertools.count()


def run(spark, folder, logs, urls=URLS, codes=(CODE,), **settings):
    """Runs the stage in `folder`, on a catalog in which each URL is an entity's."""
    domain = {"center": {"name": "item", "type": "item"}, "relations": {"code": {"path": "code"}}}
    config = Config(graph="unused.csv", clicks=str(logs), domain=domain, language={}, **settings)
    work = Work(config, Location.of(folder / f"clicks-{next(_numbers)}"), [], lambda: spark, {})
    work.save_sample("urls", pa.table({"entity": urls, "url": urls}))
    work.save_sample("gazetteer", pa.table({"text": ["zephyrine cap"]}))
    values = ["none", *codes]
    work.save_sample(
        "triples", pa.table({"subject": values, "object": values, "dropped": pa.nulls(len(values), "string")})
    )
    clicks(work)
    return work


def table(work, name):
    return pl.DataFrame(work.find(name).read_table())


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("logs"), random.Random(0)
    pages = [
        "/p/cap?token=zqtoken",
        "/en-gb/p/cap",
        "/i.php?ref=2&x=1",
        "/i.php?ref=zqref",
        "/reset/zqpath",
        "/help",
    ]
    weights, queries = [9, 9, 9, 0.2, 0.2, 9], [f"query {n}" for n in range(8)]
    rows = [
        f"2025-03-0{chance.randint(1, 3)},{chance.choice(queries)},https://{SITE}{page},{chance.randint(1, 2)}"
        for page in [*pages, *chance.choices(pages, weights, k=90)]
    ]
    header = "date,query,url,clicks"
    for name, part in {"a.csv": rows[:60], "a copy.csv": rows[:60], "b.csv": rows[40:]}.items():
        (folder / name).write_text("\n".join([header, *part, ""]))
    typed = ["zqmail@a.example", "415-555-0134", f"kettle {CODE}", "zephyrine", *["boots"] * 3]
    reworded = [f"{words} abernethy" for words in ("refund", "order", "account")]
    visits = [f"zqvisitor,{q},b1" for q in typed] + [f"zqvisitor,{q},{p}" for q in reworded for p in "wxyz"]
    visits += [f"zqvisitor{n},mw3,b1" for n in range(10)] + [f"zqvisitor,bf3 {n},b1" for n in range(5)]
    (folder / "visits.csv").write_text("\n".join(["user_id,query,sku", *visits, ""]))
    click = {
        "action_name": "click",
        "client_id": "zqvisitor",
        "event_attributes": {"object": {"object_id": "b1"}},
    }
    (folder / "events.jsonl").write_text(
        "\n".join(json.dumps(click | {"query_id": q}) for q in ("q", "q", "lost")) + "\n"
    )
    (folder / "searches.jsonl").write_text(json.dumps({"query_id": "q", "user_query": "ann lee"}))
    return folder


@pytest.fixture(scope="module")
def first(spark, logs, tmp_path_factory):
    return run(spark, tmp_path_factory.mktemp("stages"), logs)


def test_the_log_equals_that_of_the_readers_in_one_process(first, logs):
    local = sample_clicks([ClickSource(path=str(logs))], triple_frame([("b1", "code", CODE, True)])).good
    local = local.with_columns(listed=as_listed(local["url"], pl.Series(URLS)))
    sums = local.group_by("text", page=pl.coalesce("listed", "url")).agg(pl.sum("clicks"), pl.first("listed"))
    log = table(first, "log").with_columns(listed=pl.when(pl.col("url").is_in(URLS)).then("url"))
    assert Counter(log.select("text", "listed", "clicks").rows()) == Counter(
        sums.select("text", "listed", "clicks").rows()
    )
    assert (
        log.filter(pl.col("text").is_in(["boots", "ann lee", f"kettle {CODE}"]))["clicks"].to_list()
        == [1] * 3
    )
    assert f"{SITE}/help" in log["url"]


def test_every_row_is_counted_under_a_reason(first):
    counts = first.counts["clicks"]
    assert counts["repeat of another file"] == 60 and counts["repeat of another row"] >= 20
    assert [
        counts[reason] for reason in ("no query", "private: e-mail address", "private: phone or card number")
    ] == [1] * 3
    assert sum(counts.values()) == 60 + 60 + 56 + 34 + 3


def test_no_secret_is_in_any_stored_file(first):
    def content(file):
        return (
            pl.read_parquet(file).write_ndjson() if file.suffix == ".parquet" else file.read_text("latin-1")
        )

    stored = "".join(content(file) for file in Path(first.folder.parent.uri).rglob("*") if file.is_file())
    assert CODE in stored
    assert [secret for secret in SECRETS if secret in stored] == []


def test_one_visitors_rewordings_do_not_make_a_word_public(first):
    words = ["abernethy", CODE, "mw3", "bf3", "zephyrine", "refund", "1999"]
    assert [first.privacy.is_public(word) for word in words] == [False, False, True, True, True, True, True]


def test_a_second_run_reads_only_what_changed_and_equals_a_fresh_one(spark, tmp_path):
    logs = tmp_path / "logs"
    logs.mkdir()
    for day, query in enumerate(["stays", "edited", "removed", f"kettle {CODE}"], 1):
        (logs / f"{day}.csv").write_text(
            f"date,query,sku\n2025-03-0{day},{query},b1\n2025-03-0{day},cap,b2\n"
        )
    run(spark, tmp_path / "daily", logs, codes=[])
    edited, before = logs / "2.csv", (logs / "2.csv").stat()
    edited.write_text(edited.read_text().replace("edited", "edites"))
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    (logs / "3.csv").unlink()

    again, fresh = (run(spark, tmp_path / name, logs, [*URLS, "b2"]) for name in ("daily", "fresh"))
    assert again.counts["log files"] == {"read": 2, "counted before": 1}
    assert len(list((tmp_path / "daily/counts").glob("file=*"))) == 3
    assert table(again, "log").sort("text").equals(table(fresh, "log").sort("text"))
    assert table(again, "log").sort("text").select("text", "url").rows() == [
        ("cap", "b2"), ("edites", "b1"), (f"kettle {CODE}", "b1"), ("stays", "b1")
    ]  # fmt: skip


def test_old_clicks_fade_or_leave_and_a_bots_row_counts_as_one(spark, tmp_path, write):
    today, old, new, cap = date(2025, 6, 30), *URLS[:3]
    rows = [(60, "game", old, 100), (0, "game", new, 40), (100, "ancient", old, 7)]
    rows += [(0, "hat", cap, 30), (0, "hat", "b1", 100_000), (0, "hit", new, 5_000), (0, "hit", cap, 200)]
    rows += [(0, "hit review", new, 900)]
    path = write(
        "log.csv",
        "date,query,url,clicks\n" + "".join(f"{today - timedelta(a)},{q},{u},{n}\n" for a, q, u, n in rows),
    )
    work = run(spark, tmp_path, path, recency={"window_days": 100})
    log = {(row["text"], row["url"]): row for row in table(work, "log").to_dicts()}
    assert [log["game", old][name] for name in ("clicks", "recent", "share")] == [100, 25, 25 / 65]
    assert ("ancient", old) not in log and work.counts["clicks"]["before recency.window_days"] == 1
    assert (log["hat", "b1"]["clicks"], log["hit", new]["clicks"]) == (1, 5_000)
    assert table(work, "outliers").select("query", "url", "clicks", "file").rows() == [
        ("hat", "b1", 100_000, path)
    ]


def test_a_gap_in_the_log_is_no_stray_date():
    assert newest_day({date(2024, 1, 1): 50, date(2025, 1, 1): 50}) == date(2025, 1, 1)
    assert newest_day({date(2025, 1, 1): 500, date(2025, 1, 9): 1}) == date(2025, 1, 1)


def test_files_that_spark_splits_read_as_whole_ones(spark, tmp_path, write):
    records = [
        {"query": query, "sku": "007", "clicks": n, "date": "2025-03-01", "device": "tv", "ctr": 0.5}
        for n, query in enumerate(["zero", '27" café, black', "1984", None])
    ]
    frame = pl.DataFrame(records)
    frame.write_parquet(tmp_path / "log.parquet")
    write("log.csv", ("Report\n\n" + frame.write_csv() + "a,b,c,d,e,f,g\n").encode("utf-8-sig"))
    write("flat.jsonl", frame.write_ndjson() + "{broken\n")
    write("nested.jsonl", [record | {"device": {"kind": "tv"}} for record in records])
    write("ubi.jsonl", [{"query_id": "q", "user_query": "a", "action_name": "click"}] * 2)
    files = [
        LogFile(file.name, ClickSource(path=str(file)), Location.of(file)) for file in tmp_path.iterdir()
    ]
    spark.createDataFrame(frame.to_arrow()).createOrReplaceTempView("clicks")
    tallier = Tallier(PageRule(), pl.Series([], dtype=pl.String), 10)
    table = LogFile("table", ClickSource(table="clicks"), None)
    whole = Counter(tally_files(spark, files, tallier).drop("place").collect())
    split = tally_files(spark, [*files, table], tallier, split_above=0).drop("place").collect()
    assert Counter(row for row in split if row["file"] != "table") == whole
    kept = Counter(
        (row["query"] or row["text"], row["clicks"], row["identity"])
        for row in split
        if row["text"] and not row["is_search"]
    )
    assert sorted((query, clicks, files) for (query, clicks, _), files in kept.items()) == [
        ("1984", 2, 5),
        ('27" café, black', 1, 5),
    ]
