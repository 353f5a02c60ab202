"""The command line. Each command's module gives `add_arguments(parser)` and `main(arguments)`."""

import argparse
import os
import sys
import warnings
from importlib import import_module

from clickalign.errors import UserError, cause_of

COMMANDS = {
    "demo": "run everything on a bundled sample",
    "init": "write a config from a catalog and click logs",
    "check": "try a config on a sample, without Spark",
    "run": "run every stage",
    "experiment": "run a grid of settings and compare them",
    "parse": "read queries with a trained model",
    "rewrite": "turn queries into searches for OpenSearch or another engine",
    "preview": "show a search's results before and after its rewrite",
    "serve": "answer /parse and /rewrite over HTTP",
    "ask": "answer a question from the catalog",
    "fix": "add an alias, a refused word or a pinned parse to a model",
    "explain": "show the evidence behind a query's labels and parse",
    "evaluate": "score a model on labelled queries or on clicks",
    "compare": "show two models' scores side by side, and the parses that changed",
    "review": "write a sample of queries, filled in, to correct in a spreadsheet",
    "rollback": "go back to the model before",
    "export": "write the labelled data, or the learned synonyms, for other tools",
}


def main(argv: list[str] | None = None) -> None:
    argv = sys.argv[1:] if argv is None else argv
    # No pandas frame ever goes to Spark or comes from it.
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    try:
        arguments = _parser(argv).parse_args(argv)
        arguments.main(arguments)
    except ModuleNotFoundError as error:
        sys.exit(
            f"clickalign: This needs {error.name}, which is not installed. If you have clickalign-serving, "
            "which only serves, install clickalign in its place."
        )
    except UserError as error:
        sys.exit(f"clickalign: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(f"clickalign: {error.filename or 'A file'} cannot be used: {cause_of(error)}.")


def _parser(argv: list[str]) -> argparse.ArgumentParser:
    """Only the chosen command's module is imported."""
    parser = argparse.ArgumentParser(
        prog="clickalign", description="Query understanding from a catalog and a click log."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        subparser = commands.add_parser(name, help=purpose, description=purpose)
        if argv[:1] == [name]:
            module = import_module(f"clickalign.commands.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(main=module.main)
    return parser
