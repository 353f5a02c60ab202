"""`Parser.parse` on one core: speed, loading and the first answer, and beside it spaCy trained on our export."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pyarrow.parquet as pq
from measure import print_table

from clickalign import Parser
from clickalign.formats.labelled import read_labelled
from clickalign.inspect.evaluate.labelled import as_parse, score_parses
from clickalign.text.tokens import offsets_of, words_of

ROUNDS = 5
WARM_UP = 10_000
MAIN_SLOTS = ["movie", "actor", "director", "character"]
LOADING = """
import json, sys, time
started = time.perf_counter()
from clickalign import Parser
Parser.load(sys.argv[1]).parse("avatar")
seconds = time.perf_counter() - started
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([seconds, int(peak.split()[1]) * 1024 / 1e6]))
"""


def start_up(model: Path) -> None:
    loads, firsts = [], []
    for _ in range(ROUNDS):
        loads.append(json.loads(subprocess.check_output([sys.executable, "-c", LOADING, model])))
        started = time.perf_counter()
        subprocess.check_output([sys.executable, "-m", "clickalign", "parse", "--model", model, "avatar"])
        firsts.append(time.perf_counter() - started)
    seconds, megabytes, first = map(statistics.median, (*zip(*loads, strict=True), firsts))
    print_table(
        "Starting",
        ["Import, load and parse once", "Peak memory of the process", "`clickalign parse`, start to exit"],
        [[f"{seconds:.2f} s", f"{megabytes:.0f} MB", f"{first:.2f} s"]],
        "the run's model",
    )


def train_spacy(run: Path, folder: Path, steps: int) -> Path:
    """spaCy's own recipe for CPU efficiency, with its own commands. A finished pipeline is reused."""
    best, config, data = folder / "model-best", folder / "config.cfg", folder / "data"
    paths = ["--paths.train", data / "train.spacy", "--paths.dev", data / "validation.spacy"]
    limits = ["--training.max_steps", steps, "--training.eval_frequency", steps // 4]
    commands = [
        ["clickalign", "export", "--run", run, "--format", "spacy", "--out", data],
        [
            "spacy",
            "init",
            "config",
            config,
            "--pipeline",
            "ner,textcat_multilabel",
            "--optimize",
            "efficiency",
        ],
        ["spacy", "train", config, "--output", folder, *paths, *limits],
    ]
    for command in [] if best.exists() else commands:
        subprocess.run([sys.executable, "-m", *map(str, command)], check=True, stdout=sys.stderr)
    return best


def spacy_systems(pipeline: Path) -> tuple[Callable, Callable]:
    """One query at a time, and in batches. spaCy is given the words that it was trained on, and does not link."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load(pipeline)

    def read(query: str, document: Doc) -> dict:
        offsets, best = offsets_of(query), max(document.cats, key=document.cats.get)
        slots = [
            {"slot": e.label_, "start": offsets[e.start][0], "end": offsets[e.end - 1][1]}
            for e in document.ents
        ]
        implicit = [label for label, score in document.cats.items() if score >= 0.5 or label == best]
        return {"query": query, "slots": slots, "explicit": {s["slot"] for s in slots}, "implicit": implicit}

    def in_batches(queries: list[str]) -> list[dict]:
        return list(
            map(
                read,
                queries,
                nlp.pipe((Doc(nlp.vocab, words_of(q)) for q in queries), batch_size=256),
                strict=True,
            )
        )

    return lambda query: read(query, nlp(Doc(nlp.vocab, words_of(query)))), in_batches


def timed(system: Callable, items: list) -> tuple[list[float], list]:
    seconds, results = [], []
    for item in items:
        started = time.perf_counter()
        results.append(system(item))
        seconds.append(time.perf_counter() - started)
    return seconds, results


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--run", type=Path, required=True, help="the output of conf/benchmark.yaml")
    options.add_argument("--queries", required=True, help="labelled queries, to time and to score on")
    options.add_argument(
        "--spacy", type=Path, metavar="DIR", help="where to train spaCy; without it, no spaCy"
    )
    options.add_argument("--steps", type=int, default=3000, help="of spaCy's training")
    arguments = options.parse_args()
    model, gold = arguments.run / "model", list(map(as_parse, read_labelled([arguments.queries])))
    queries = [row["query"] for row in gold]
    pipeline = arguments.spacy and train_spacy(arguments.run, arguments.spacy, arguments.steps)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    start_up(model)

    # The parser remembers words and names, so each round loads it anew and none has seen these queries.
    def warmed() -> Callable:
        parse = Parser.load(model).parse
        timed(parse, others)
        return parse

    logged = pq.read_table(arguments.run / "datasets/queries", columns=["query"])["query"].to_pylist()
    others = sorted(set(logged) - set(queries))
    others = random.Random(0).sample(others, min(WARM_UP, len(others)))
    systems = {
        f"`Parser.parse`, after {len(others):,} other queries": (warmed, queries),
        "`Parser.parse`, just loaded": (lambda: Parser.load(model).parse, queries),
    }
    if pipeline:
        single, batched = spacy_systems(pipeline)
        systems["spaCy, one query a call"] = (lambda: single, queries)
        systems["spaCy, `nlp.pipe`"] = (lambda: batched, [queries])
    rounds = [{name: timed(load(), items) for name, (load, items) in systems.items()} for _ in range(ROUNDS)]
    rows = []
    for name, (_, items) in systems.items():
        speed = statistics.median(len(queries) / sum(each[name][0]) for each in rounds)
        seconds, parses = [s for each in rounds for s in each[name][0]], rounds[0][name][1]
        p99 = f"{1000 * statistics.quantiles(seconds, n=100)[-1]:.2f} ms" if items is queries else ""
        scores = score_parses(gold, parses if items is queries else parses[0], MAIN_SLOTS)
        f1 = [
            f"{scores[m]['micro']['f1']:.1f}" if m in scores else ""
            for m in ("relations", "slots", "main_slots")
        ]
        rows.append([name, f"{speed:,.0f}", p99, *f1])
    header = ["System", "Queries a second", "p99", "Relation F1", "Slot F1", "Four-slot F1"]
    print_table("Parsing on one core", header, rows, Path(arguments.queries).name)


if __name__ == "__main__":
    main()
