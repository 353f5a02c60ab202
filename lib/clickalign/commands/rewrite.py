"""clickalign rewrite --model DIR/model [QUERY]..."""

import argparse
import json

from clickalign.commands.parse import input_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", required=True, help="the model folder of a run")
    parser.add_argument("queries", nargs="*", metavar="QUERY", help="default: one a line from standard input")
    parser.add_argument(
        "--format",
        choices=["opensearch", "neutral"],
        default="opensearch",
        help="a body for OpenSearch or Elasticsearch, or the search in no engine's terms (default: %(default)s)",
    )


def main(arguments: argparse.Namespace) -> None:
    from clickalign.search.rewriter import Rewriter

    rewriter = Rewriter.load(arguments.model)
    rewrite = rewriter.opensearch if arguments.format == "opensearch" else rewriter.rewrite
    for query in arguments.queries or input_lines():
        print(json.dumps(rewrite(query)), flush=True)
