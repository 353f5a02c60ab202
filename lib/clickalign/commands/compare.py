"""clickalign compare BEFORE AFTER [FILE]..."""

import argparse
import json

from clickalign.commands.evaluate import add_query_arguments, models_and_queries, run_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", metavar="BEFORE", help="a model folder")
    parser.add_argument("after", metavar="AFTER", help="another")
    add_query_arguments(parser)
    parser.add_argument(
        "--show", type=int, default=20, metavar="N", help="changed parses (default: %(default)s)"
    )
    parser.add_argument("--format", choices=["text", "json"], default="text")


def main(arguments: argparse.Namespace) -> None:
    from clickalign.inspect.evaluate.comparison import compared
    from clickalign.inspect.evaluate.view import change_lines, difference_table, show
    from clickalign.layout import HELD_OUT
    from clickalign.run.releases import identity_of, record_of, with_held_out
    from clickalign.storage import Location

    models = [arguments.before, arguments.after]
    (before, after), queries = models_and_queries(models, arguments)
    if not arguments.files and (run := run_of(models, arguments)):
        records = [record_of(identity_of(Location.of(model)), run.out) for model in models]
        queries.sets[HELD_OUT] = with_held_out(queries.sets[HELD_OUT], records)
    found = compared(before, after, queries, max(arguments.show, 0))
    if arguments.format == "json":
        print(json.dumps(found))
    else:
        show(
            *([difference_table(found["sets"]), ""] if found["sets"] else []), *change_lines(found["changes"])
        )
