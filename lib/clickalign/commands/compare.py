"""clickalign compare BEFORE AFTER [FILE]..."""

import argparse
import json

from clickalign.commands.evaluate import add_query_arguments, models_and_queries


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

    (before, after), queries = models_and_queries([arguments.before, arguments.after], arguments)
    found = compared(before, after, queries, max(arguments.show, 0))
    if arguments.format == "json":
        print(json.dumps(found))
    else:
        show(
            *([difference_table(found["sets"]), ""] if found["sets"] else []), *change_lines(found["changes"])
        )
