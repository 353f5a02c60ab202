"""clickalign parse --model DIR/model [QUERY]..., or with --table and --out in Spark"""

import argparse
import json
import sys
from collections.abc import Iterator
from typing import Any

from clickalign.errors import UserError
from clickalign.terminal import printable

SHOWN_LIKELY = 0.3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", required=True, help="the model folder of a run")
    parser.add_argument("queries", nargs="*", metavar="QUERY", help="default: one a line from standard input")
    batch = parser.add_argument_group("a whole table, in Spark")
    batch.add_argument("--table", help="Parquet, CSV, TSV, JSON Lines or text files, or a Spark table's name")
    batch.add_argument("--column", default="query", help="the column of queries (default: %(default)s)")
    batch.add_argument("--out", metavar="DIR", help="the Parquet folder to write")


def main(arguments: argparse.Namespace) -> None:
    from clickalign import Parser

    if arguments.table or arguments.out:
        _parse_table(arguments)
        return
    parser, show = Parser.load(arguments.model), readable if sys.stdout.isatty() else json.dumps
    for query in arguments.queries or input_lines():
        print(show(parser.parse(query)), flush=True)


def input_lines() -> Iterator[str]:
    sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline="\n")  # type: ignore[union-attr]
    return (line.rstrip("\r\n") for line in sys.stdin)


def _parse_table(arguments: argparse.Namespace) -> None:
    if arguments.queries or not (arguments.table and arguments.out):
        raise UserError("A table needs both --table and --out, and no QUERY.")

    from clickalign.config.machine import SparkSettings
    from clickalign.pipeline.spark.session import start_spark
    from clickalign.serve.batch import parse_table

    parse_table(
        start_spark(SparkSettings(), tables=True),
        arguments.table,
        arguments.model,
        arguments.out,
        arguments.column,
    )
    print(f"Wrote {arguments.out}")


def readable(parse: dict[str, Any]) -> str:
    if parse["error"]:
        return printable(f"{parse['query'][:60]}...") + f"\n  not read: {parse['error']}"
    slots = [
        f"{slot['slot']} = {slot['value'] or slot['text'] + ' (not in the catalog)'}"
        for slot in parse["slots"]
    ]
    lines = [parse["query"], f"  slots     {', '.join(slots) or '-'}"]
    for kind in ("explicit", "implicit"):
        scored = [f"{relation} ({score:.2f})" for relation, score in parse[kind].items()]
        lines.append(f"  {kind}  {', '.join(scored) or '-'}")
    if parse["corrected"] != parse["query"]:
        lines.insert(1, f"  corrected {parse['corrected']}")
    firsts = [(relation, values[0]) for relation, values in parse["likely"].items() if values]
    if likely := [
        f"{name} = {first['value']} ({first['score']:.2f})"
        for name, first in firsts
        if first["score"] >= SHOWN_LIKELY
    ]:
        lines.append(f"  likely    {', '.join(likely)}")
    if amounts := [_amount(parse["query"], quantity) for quantity in parse["quantities"]]:
        lines.append(f"  amounts   {', '.join(amounts)}")
    return "\n".join(map(printable, lines))


def _amount(query: str, quantity: dict[str, Any]) -> str:
    low, high = quantity["min"], quantity["max"]
    if low is None and high is None:
        return query[quantity["start"] : quantity["end"]]
    size = (
        f"<= {high:g}"
        if low is None
        else f">= {low:g}"
        if high is None
        else f"{low:g}" + f" to {high:g}" * (low != high)
    )
    return " ".join(filter(None, [quantity["relation"], size, quantity["unit"]]))
