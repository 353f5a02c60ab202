"""clickalign evaluate --model DIR/model [FILE]..."""

import argparse
import json
import sys
from typing import TYPE_CHECKING

from clickalign.errors import UserError
from clickalign.terminal import printable

if TYPE_CHECKING:
    from clickalign.inspect.evaluate.queries import Queries
    from clickalign.inspect.finished import FinishedRun
    from clickalign.model.parser import Parser


def add_query_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="labelled queries or a click log (default: the run's own)"
    )
    parser.add_argument("--run", metavar="DIR", help="the model's output folder, where the model has left it")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="for a log, as in clicks.columns.url=Page",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", required=True, help="a model folder")
    add_query_arguments(parser)
    parser.add_argument("--format", choices=["text", "json"], default="text")


def main(arguments: argparse.Namespace) -> None:
    from clickalign.inspect.evaluate.comparison import evaluated
    from clickalign.inspect.evaluate.view import score_table, show
    from clickalign.layout import HELD_OUT

    (parser,), queries = models_and_queries([arguments.model], arguments)
    sets = evaluated(parser, queries)
    # The model's likely results come from all of its run's clicks, so only the run can score them on these.
    sets.get(HELD_OUT, {"measures": {}})["measures"].pop("likely_right", None)
    if not any(scored["measures"] for scored in sets.values()):
        raise UserError("There is nothing to score: the queries have no labels and no clicks.")
    if arguments.format == "json":
        print(json.dumps({"sets": sets}))
    else:
        show(score_table(sets))
    known = {parser.domain["center"]["name"], *parser.domain["relations"], *parser.domain["groups"]}
    gold = [query for each in queries.sets.values() for query in each if "clicked" not in query]
    if unknown := {name for query in gold for name in query["explicit"] + query["implicit"]} - known:
        names = printable(", ".join(sorted(unknown)))
        print(f"The model has no relation {names}, so those labels count as missed.", file=sys.stderr)


def run_of(models: list[str], arguments: argparse.Namespace) -> FinishedRun | None:
    """Without --run, that of the last model that lies in an output folder."""
    from clickalign.inspect.finished import FinishedRun
    from clickalign.storage import Location

    around = (FinishedRun.around(Location.of(model)) for model in reversed(models))
    return FinishedRun(Location.of(arguments.run)) if arguments.run else next(filter(None, around), None)


def models_and_queries(models: list[str], arguments: argparse.Namespace) -> tuple[list[Parser], Queries]:
    from clickalign.config.loading import parse_overrides
    from clickalign.inspect.evaluate.queries import Queries
    from clickalign.model.parser import Parser

    parsers, run = [Parser.load(model) for model in models], run_of(models, arguments)
    if not arguments.files:
        return parsers, Queries.of_run(run)
    return parsers, Queries.of_files(arguments.files, parsers, run, parse_overrides(arguments.set))
