"""Other libraries labelling the alignment benchmark's pairs. It runs in an environment of its own.

    python peers.py PEER PAIRS NAMES OUT

Each peer writes (text, entity, name) to OUT. The last line printed is the seconds taken.
"""

import os
import sys
import time
from collections import defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

MIN_SCORE = 85
WARM_UP = 2_000


def local_spark() -> SparkSession:
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    builder = SparkSession.builder.master("local[2]")
    options = {"driver.memory": "4g", "ui.enabled": False, "sql.shuffle.partitions": 2, "log.level": "ERROR"}
    return builder.config(map={f"spark.{key}": value for key, value in options.items()}).getOrCreate()


def skweak(pairs: str, names: str, out: str) -> float:
    """Exact matches in one trie of all names. Only tokenising and matching are timed."""
    import spacy
    from skweak.gazetteers import GazetteerAnnotator, Trie

    own = set(zip(*pq.read_table(names, columns=["entity", "name"]).to_pydict().values(), strict=True))
    trie = Trie([name.split() for name in {name for _, name in own}])
    annotator = GazetteerAnnotator("names", {"name": trie}, additional_checks=False)
    rows, english = pq.read_table(pairs).to_pylist(), spacy.blank("en")
    started = time.perf_counter()
    documents = list(annotator.pipe(english.pipe(row["text"] for row in rows)))
    seconds = time.perf_counter() - started
    found = [
        {"text": row["text"], "entity": row["entity"], "name": span.text}
        for row, document in zip(rows, documents, strict=True)
        for span in document.spans["names"]
        if (row["entity"], span.text) in own
    ]
    Path(out).mkdir(parents=True)
    pq.write_table(pa.Table.from_pylist(found), f"{out}/0.parquet")
    return seconds


def snorkel(pairs: str, names: str, out: str) -> float:
    """A labelling function for each relation votes for the film's closest name. Only the applier is timed."""
    from rapidfuzz import fuzz, process
    from snorkel.labeling import LabelingFunction
    from snorkel.labeling.apply.spark import SparkLFApplier

    spark, lists = local_spark(), defaultdict(lambda: defaultdict(list))
    for row in pq.read_table(names).to_pylist():
        lists[row["entity"]][row["relation"]].append(row["name"])
    relations = sorted({relation for own in lists.values() for relation in own})
    shared = spark.sparkContext.broadcast({entity: dict(own) for entity, own in lists.items()})

    def vote(row, relation):
        own = shared.value[row.entity].get(relation, ())
        best = process.extractOne(row.text, own, scorer=fuzz.partial_ratio, score_cutoff=MIN_SCORE)
        return best[2] if best else -1

    applier = SparkLFApplier([LabelingFunction(name, vote, {"relation": name}) for name in relations])
    table = spark.read.parquet(pairs).select("text", "entity")
    applier.apply(table.sample(WARM_UP / table.count()).rdd)
    started = time.perf_counter()
    votes = applier.apply(table.rdd)
    seconds = time.perf_counter() - started
    found = [
        row.asDict() | {"name": lists[row.entity][relation][choice]}
        for row, choices in zip(table.collect(), votes, strict=True)
        for relation, choice in zip(relations, choices, strict=True)
        if choice >= 0
    ]
    Path(out).mkdir(parents=True)
    pq.write_table(pa.Table.from_pylist(found), f"{out}/0.parquet")
    return seconds


if __name__ == "__main__":
    print({peer.__name__: peer for peer in (skweak, snorkel)}[sys.argv[1]](*sys.argv[2:]))
