"""Likely results and spelling on a shop's judged queries, from `init` with no edit, against shares of its log.

python benchmarks/shops.py SHOP_FOLDER --out DIR [--percent 0 1 10 100] [--category product_type]

The folder has catalog.csv.gz, clicks.tsv (query, product_id, clicks) and judged-dev.jsonl, and may have
spans-dev.jsonl. A share of the log is a share of its rows' clicks, or with --whole-queries of its queries.
0 percent is one click, since a run refuses an empty log.
"""

import argparse
import contextlib
import io
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from clickalign import Parser
from clickalign.cli import main as clickalign
from clickalign.search.clauses import Boost
from clickalign.search.preview import Preview
from clickalign.search.rewriter import Rewriter
from clickalign.text.tokens import words_of

HEAD_CLICKS, HEAD_SHARE = 10, 0.6


def thinned(log: list[list[str]], percent: float, whole_queries: bool) -> list[list[str]]:
    def kept(query: str, product: str, clicks: int) -> int:
        if whole_queries:
            return clicks * (random.Random(query).random() * 100 < percent)
        draw = random.Random(query + product)
        return sum(draw.random() * 100 < percent for _ in range(clicks))

    rows = [[query, product, str(kept(query, product, int(clicks)))] for query, product, clicks in log]
    return [row for row in rows if row[2] != "0"] or [[*max(log, key=lambda row: int(row[2]))[:2], "1"]]


def trained(shop: Path, rows: list[list[str]], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    log, config, out = folder / "clicks.tsv", str(folder / "config.yaml"), folder / "run"
    log.write_text(
        "".join("\t".join(row) + "\n" for row in [["query", "product_id", "clicks"], *rows]), "utf-8"
    )
    with contextlib.redirect_stdout(io.StringIO()):
        clickalign(
            ["init", str(shop / "catalog.csv.gz"), str(log), "--name", "product", "--out", config, "--force"]
        )
        clickalign(["run", config, "--out", str(out), "--force"])
    return out


class Scorer:
    def __init__(self, shop: Path, log: list[list[str]], category: str | None) -> None:
        catalog = pl.read_csv(shop / "catalog.csv.gz", infer_schema=False).fill_null("")
        self.rows, self.category = {row["id"]: row for row in catalog.iter_rows(named=True)}, category
        self.judged = list(map(json.loads, (shop / "judged-dev.jsonl").read_text("utf-8").splitlines()))
        clicks: dict[str, Counter[str]] = defaultdict(Counter)
        for query, product, count in log:
            clicks[query][product] += int(count)
        self.head = {
            query: counts.most_common(1)[0][0]
            for query, counts in clicks.items()
            if counts.total() >= HEAD_CLICKS and max(counts.values()) >= HEAD_SHARE * counts.total()
        }

    def name(self, product: str | None) -> str | None:
        row = self.rows.get(product or "", {})
        return row.get("name", row.get("title"))

    def figures(self, first, first_category, corrected) -> dict[str, float]:
        """Each argument is a function of a query."""
        relevant = [row for row in self.judged if row["relevant"]]
        head = [(query, product) for query, product in self.head.items() if product in self.rows]
        outcomes = {
            "frequent": [self.name(first(query)) == self.name(product) for query, product in head],
            "unseen": [first(row["query"]) in row["relevant"] for row in relevant],
        }
        if self.category:
            held = [
                {v for p in row["relevant"] for v in self.rows[p][self.category].split("|")}
                for row in relevant
            ]
            outcomes["category"] = [
                first_category(row["query"]) in own for row, own in zip(relevant, held, strict=True)
            ]
        if misspelled := [row for row in self.judged if "corrected" in row]:
            others = [row["query"] for row in self.judged if "corrected" not in row]
            outcomes["spelling"] = [
                words_of(corrected(r["query"])) == words_of(r["corrected"]) for r in misspelled
            ]
            outcomes["others changed"] = [words_of(corrected(query)) != words_of(query) for query in others]
        return {name: round(100 * sum(each) / len(each), 1) for name, each in outcomes.items() if each}

    def of_model(self, parser: Parser) -> dict[str, float]:
        def first(query: str, relation: str, key: str) -> str | None:
            return next((each[key] for each in parser.parse(query)["likely"].get(relation, [])), None)

        return self.figures(
            lambda query: first(query, "product", "entity"),
            lambda query: first(query, self.category, "value"),
            lambda query: parser.parse(query)["corrected"],
        )

    def of_plain_methods(self, run: Path) -> dict[str, float]:
        """The first hit of BM25 on the names, its broadest category, and the commonest near word of the titles."""
        preview = Preview(Rewriter.load(run / "model"), pl.read_parquet(run / "datasets/properties"))
        counts = Counter(word for row in self.rows.values() for word in words_of(row["title"]))
        vocabulary = [word for word, _ in counts.most_common()]

        def first(query: str) -> str | None:
            hits = preview.index.scores([Boost("text", "words", query)], 1)
            return next(map(preview.forecaster.documents.entity, hits), None)

        def nearest(word: str) -> str:
            near = word.isalpha() and process.extractOne(
                word, vocabulary, scorer=OSA.distance, score_cutoff=2
            )
            return near[0] if near else word

        return self.figures(
            first,
            lambda query: (hit := first(query)) and self.rows[hit][self.category].split("|")[0],
            lambda query: " ".join(word if word in counts else nearest(word) for word in words_of(query)),
        )


def main() -> None:
    options = argparse.ArgumentParser(usage=__doc__)
    options.add_argument("shop", type=Path)
    options.add_argument("--out", type=Path, required=True)
    options.add_argument("--percent", type=float, nargs="+", default=[0, 1, 10, 100])
    options.add_argument("--category")
    options.add_argument("--whole-queries", action="store_true")
    arguments = options.parse_args()
    log = [line.split("\t") for line in (arguments.shop / "clicks.tsv").read_text("utf-8").splitlines()[1:]]
    scorer = Scorer(arguments.shop, log, arguments.category)
    for percent in arguments.percent:
        run = trained(
            arguments.shop, thinned(log, percent, arguments.whole_queries), arguments.out / f"{percent:g}"
        )
        print(f"{percent:g}% of the log", scorer.of_model(Parser.load(run / "model")), flush=True)
        if (spans := arguments.shop / "spans-dev.jsonl").exists():
            clickalign(["evaluate", "--model", str(run / "model"), str(spans)])
    print("plain methods", scorer.of_plain_methods(run))


if __name__ == "__main__":
    main()
