"""Fuzzy alignment of generated (query, film) pairs, beside plainer Spark jobs and other libraries.

Every job gets the same pairs, and the best of the same number of passes counts.
"""

import subprocess
from collections import defaultdict
from dataclasses import replace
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
from rapidfuzz import fuzz, process

from clickalign.run.stages.aligning import align_pairs
from clickalign.run.work import Work

BUCKETS = 32
PEERS = {"skweak": 1, "snorkel": 2}
"""The cores that each uses."""


def film_names(work: Work) -> DataFrame:
    named = work.table("properties").join(work.table("gazetteer"), ["relation", "value"], "inner")
    return named.select(F.col("center").alias("entity"), F.col("text").alias("name"), "relation").distinct()


def clickalign(work: Work, pairs: DataFrame) -> DataFrame:
    """The whole align stage, which also settles overlaps, roles and half-matched names."""
    aligned = align_pairs(work, pairs.select("text", F.col("text").alias("query")).distinct(), pairs)
    return aligned.select("text", "entity", F.explode("matches.name").alias("name"))


def apply_in_arrow(work: Work, pairs: DataFrame) -> DataFrame:
    """A bucket of films at a time, and one call of rapidfuzz for each film."""
    cutoff = work.config.align.min_score

    def match(queries: pa.Table, names: pa.Table) -> pa.Table:
        texts_of, names_of, found = defaultdict(list), defaultdict(list), []
        for lists, table, column in ((texts_of, queries, "text"), (names_of, names, "name")):
            for entity, text in zip(table["entity"].to_pylist(), table[column].to_pylist(), strict=True):
                lists[entity].append(text)
        for entity, texts in texts_of.items():
            own = names_of[entity]
            scores = process.cdist(own, texts, scorer=fuzz.partial_ratio, score_cutoff=cutoff)
            found += [(texts[j], entity, own[i]) for i, j in zip(*scores.nonzero(), strict=True)]
        columns = pa.struct(dict.fromkeys(["text", "entity", "name"], pa.string()))
        return pa.Table.from_struct_array(pa.array(found, columns))

    left, right = (
        table.withColumn("bucket", F.pmod(F.hash("entity"), F.lit(BUCKETS))).groupBy("bucket")
        for table in (pairs.select("text", "entity"), film_names(work))
    )
    return work.save(
        "found", left.cogroup(right).applyInArrow(match, "text string, entity string, name string")
    )


def row_udf(work: Work, pairs: DataFrame) -> DataFrame:
    score = F.udf(lambda name, query: fuzz.partial_ratio(name, query), "double").asNondeterministic()
    joined = pairs.select("text", "entity").join(film_names(work), "entity", "inner")
    found = joined.withColumn("score", score("name", "text"))
    return work.save("found", found.where(F.col("score") >= work.config.align.min_score))


def bare_shuffle(work: Work, pairs: DataFrame) -> None:
    work.save("shuffled", pairs.drop("planted").repartition("entity"))


JOBS = {job.__name__: job for job in (clickalign, apply_in_arrow, row_udf, bare_shuffle)}


def quality(pairs: DataFrame, found: DataFrame) -> list[float]:
    """Precision and recall of the planted names, in percent."""
    planted = pairs.select("text", "entity", F.explode("planted").alias("name")).distinct()
    found = found.select(planted.columns).distinct()
    right = 100 * found.join(planted, planted.columns, "left_semi").count()
    return [right / found.count(), right / planted.count()]


def main() -> None:
    parser = arguments_for(__doc__)
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--passes", type=int, default=2)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--peers", metavar="PYTHON", help="one that has benchmarks/peers-requirements.txt")
    arguments = parser.parse_args()
    work, size = finished_run(arguments.run, "alignment"), arguments.pairs
    generated = arguments.run.parent / f"pairs-{size}.parquet"
    if not generated.exists():
        pq.write_table(pa.Table.from_pylist(list(islice(planted_pairs(), size))), generated)
    cores = work.spark.sparkContext.defaultParallelism
    pairs = work.save("pairs", work.spark.read.parquet(str(generated.absolute())).repartition(cores))
    if arguments.peers:
        work.save("names", film_names(work))

    def peer(name: str, own: Work) -> tuple[float, DataFrame]:
        """Each film's names are ready made, and only the matching is timed."""
        tables = [work.folder / "pairs", work.folder / "names", own.folder / "found"]
        command = [arguments.peers, Path(__file__).with_name("peers.py"), name, *map(str, tables)]
        return float(subprocess.check_output(command).splitlines()[-1]), own.table("found")

    used = dict.fromkeys(arguments.jobs, cores) | (PEERS if arguments.peers else {})
    passes, before_align = defaultdict(list), work.earlier[: list(work.records).index("align")]
    # The jobs take turns, so that a slow minute of the machine falls on all of them.
    for number, name in product(range(arguments.passes), used):
        own = replace(work, folder=work.folder / f"{name}-{number}", earlier=before_align)
        passes[name].append(peer(name, own) if name in PEERS else timed(partial(JOBS[name], own, pairs)))
    rows = []
    for name, count in used.items():
        seconds, found = min(passes[name], key=itemgetter(0))
        scores = ["", ""] if found is None else quality(pairs, found)
        rows.append([name, count, seconds, f"{size / count / seconds:,.0f}", *scores])
    header = ["Job", "Cores", "Seconds", "Pairs a second and core", "Precision", "Recall"]
    print_table(f"Aligning {size:,} pairs, the best of {arguments.passes} passes", header, rows)


if __name__ == "__main__":
    main()
