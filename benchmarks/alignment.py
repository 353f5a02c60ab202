"""Fuzzy alignment of generated (query, film) pairs, beside a row UDF, a bare shuffle and other libraries."""

import json
import subprocess
import sys
from functools import partial
from itertools import islice, product
from operator import itemgetter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from finished import arguments_for, finished_run, timed
from generate import planted_pairs
from measure import print_table
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from rapidfuzz import fuzz

from clickalign.pipeline.align.lists import list_readers, name_lists
from clickalign.pipeline.align.routing import align
from clickalign.pipeline.spark.partitions import write_partitions
from clickalign.run.work import Work

PASSES = 6
PEERS = {"skweak": (20_000, 1), "snorkel": (100_000, 2), "spark_nlp": (100_000, 2)}
"""The pairs that each is given, and the cores that it uses."""


def ours(work: Work, pairs: DataFrame, name: str) -> DataFrame:
    tables = work.find("pairs"), work.find("lists")
    aligned = align(work.spark, *tables, work.speech.plain_words, work.config.align.min_score)
    write_partitions(aligned, work.folder / name)
    return work.table(f"{name}/aligned").select("text", "entity", F.explode("matches.name").alias("name"))


def row_udf(work: Work, pairs: DataFrame, name: str) -> DataFrame:
    score = F.udf(lambda spelling, query: fuzz.partial_ratio(spelling, query), "double").asNondeterministic()
    joined = pairs.select("text", "entity").join(work.table("names"), "entity", "inner")
    found = joined.withColumn("score", score("name", "text"))
    return work.save(name, found.where(F.col("score") >= work.config.align.min_score))


def bare_shuffle(work: Work, pairs: DataFrame, name: str) -> DataFrame:
    return work.save(name, pairs.drop("planted").repartition("entity"))


def quality(pairs: DataFrame, found: DataFrame) -> list[float]:
    """Precision and recall of the planted names, in percent."""
    planted = pairs.select("text", "entity", F.explode("planted").alias("name")).distinct()
    found = found.select(planted.columns).distinct()
    right = 100 * found.join(planted, planted.columns, "left_semi").count()
    return [right / found.count(), right / planted.count()]


def main() -> None:
    parser = arguments_for(__doc__)
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--udf-pairs", type=int, default=200_000)
    parser.add_argument("--peers", metavar="PYTHON", help="one that has benchmarks/peers-requirements.txt")
    arguments = parser.parse_args()
    work, size = finished_run(arguments.run, "alignment"), arguments.pairs
    generated = arguments.run.parent / f"pairs-{size}.parquet"
    if not generated.exists():
        pq.write_table(pa.Table.from_pylist(list(islice(planted_pairs(), size))), generated)
    # Every job starts from each film's names, ready made.
    films, properties = work.table("entities").where("central"), work.table("properties")
    lists = work.save(
        "lists", name_lists(properties, work.table("gazetteer"), list_readers(films, properties, 1))
    )
    names = lists.select("center", F.inline("names")).select("center", "text", "relation").distinct()
    work.save("names", names.toDF("entity", "name", "relation"))

    def first(count: int) -> DataFrame:
        name, table = "pairs", pq.read_table(generated)[:count]
        (work.folder / name).remove()
        (work.folder / name).make_folder()
        for part, half in enumerate([table[: count // 2], table[count // 2 :]]):
            pq.write_table(half, f"{work.folder}/{name}/{part}.parquet")
        return work.table(name)

    cores, rows = work.spark.sparkContext.defaultParallelism, []
    jobs = {ours: size, bare_shuffle: size, row_udf: arguments.udf_pairs}
    passes = {job: [] for job in jobs}
    # The jobs take turns, so that a slow minute of the machine falls on all of them.
    for number, (job, count) in product(range(PASSES), jobs.items()):
        passes[job].append(timed(partial(job, work, first(count), f"{job.__name__}-{number}")))
    for job, count in jobs.items():
        seconds, found = min(passes[job], key=itemgetter(0))
        scores = ["", ""] if job is bare_shuffle else quality(first(count), found)
        rows.append([job.__name__, count, cores, seconds, *scores])
        print(*rows[-1], file=sys.stderr)
    for peer, (count, used) in PEERS.items() if arguments.peers else ():
        pairs, script = first(count), Path(__file__).with_name("peers.py")
        tables = [str(work.folder / name) for name in ("pairs", "names", peer)]
        printed = subprocess.run([arguments.peers, script, peer, *tables], stdout=subprocess.PIPE, check=True)
        seconds = json.loads(printed.stdout.splitlines()[-1])
        rows.append([peer, count, used, seconds, *quality(pairs, work.table(peer))])
        print(*rows[-1], file=sys.stderr)
    rates = [count / used / seconds for _, count, used, seconds, *_ in rows]
    print_table(
        "Alignment",
        ["Job", "Pairs", "Cores", "Seconds", "Precision", "Recall", "Pairs a second and core", "Ours / this"],
        [[*row, f"{rate:,.0f}", rates[0] / rate] for row, rate in zip(rows, rates, strict=True)],
    )


if __name__ == "__main__":
    main()
