"""Quantity spans against a labelled file's `UoM` spans, beside a plain regular expression.

python benchmarks/quantities.py MODEL SPANS.jsonl
"""

import argparse
import json
import re
import time
from pathlib import Path

from clickalign import Parser

# What one would write in a few minutes: a number, then a common unit or more sides.
UNITS = 'inch(?:es)?|in|feet|foot|ft|mm|cm|volts?|v|watts?|w|amps?|lbs?|oz|gal(?:lons?)?|gauge|hp|"'
NUMBER = r"\d+(?:[./]\d+)?"
PLAIN = re.compile(rf"\b{NUMBER}(?:(?:\s?x\s?{NUMBER})+|\s?-?(?:{UNITS})(?!\w))|\b\d+/\d+\b", re.I)
PASSES = 20


def report(name: str, found: list[set], gold: list[set]) -> None:
    right = sum(len(one & other) for one, other in zip(found, gold, strict=True))
    precision, recall = right / max(1, sum(map(len, found))), right / sum(map(len, gold))
    f1 = 2 * precision * recall / (precision + recall or 1)
    print(f"{name:20} precision {precision:.1%}  recall {recall:.1%}  F1 {f1:.1%}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("spans", type=Path)
    arguments = options.parse_args()
    parser = Parser.load(arguments.model)
    rows = [json.loads(line) for line in arguments.spans.read_text("utf-8").splitlines()]
    queries = [row["query"] for row in rows]
    gold = [{(s["start"], s["end"]) for s in row["other_spans"] if s["slot"] == "UoM"} for row in rows]
    print(f"{len(rows)} queries with {sum(map(len, gold))} spans, matched exactly")
    report("regular expression", [{found.span() for found in PLAIN.finditer(q)} for q in queries], gold)
    parses = map(parser.parse, queries)
    report("clickalign", [{(q["start"], q["end"]) for q in parse["quantities"]} for parse in parses], gold)
    for name, has_digit in (("with a digit", True), ("with none", False)):
        timed = [query for query in queries if any(map(str.isdigit, query)) == has_digit] * PASSES
        start = time.process_time()
        for query in timed:
            parser.quantities.find(query)
        print(f"a query {name}: {(time.process_time() - start) / len(timed) * 1e6:.1f} µs")


if __name__ == "__main__":
    main()
