"""clickalign explain --run DIR QUERY"""

import argparse
import json
from typing import Any

from clickalign.commands.parse import readable
from clickalign.terminal import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--run", metavar="DIR", help="the output folder of a run")
    source.add_argument("--model", help="a model folder; away from its run, only the parse is explained")
    parser.add_argument("query", nargs="+", metavar="QUERY")
    parser.add_argument("--format", choices=["text", "json"], default="text")


def main(arguments: argparse.Namespace) -> None:
    from clickalign import Parser
    from clickalign.inspect.explain.evidence import evidence_for
    from clickalign.inspect.explain.features import features_behind
    from clickalign.inspect.explain.learned import learned_for
    from clickalign.inspect.explain.view import evidence_lines, feature_lines, learned_lines
    from clickalign.inspect.finished import FinishedRun
    from clickalign.storage import Location

    query = " ".join(arguments.query)
    model = Location.of(arguments.run) / "model" if arguments.run else Location.of(arguments.model)
    run = FinishedRun(model.parent) if arguments.run else FinishedRun.around(model)
    evidence, parser = evidence_for(query, run) if run else None, Parser.load(model.uri)
    reading = parser.read(query)
    found: dict[str, Any] = {"log": evidence, "parse": reading.parse, **features_behind(query, parser)}
    found["learned"] = learned_for(reading, run) if run else []
    if arguments.format == "json":
        print(json.dumps(found))
        return
    if evidence:
        print(*map(printable, [*evidence_lines(evidence), *learned_lines(found["learned"])]), "", sep="\n")
    print(
        f"The model's parse of: {readable(found['parse'])}", *map(printable, feature_lines(found)), sep="\n"
    )
