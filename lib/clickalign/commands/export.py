"""clickalign export --run DIR --format FORMAT --out FOLDER"""

import argparse
from pathlib import Path

from clickalign.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--run", required=True, metavar="DIR", help="the output folder of a run")
    parser.add_argument(
        "--format", required=True, choices=["conll", "jsonl", "rasa", "spacy", "solr", "querqy"]
    )
    parser.add_argument("--out", required=True, metavar="FOLDER", help="a new or empty local folder")
    parser.add_argument(
        "--source",
        choices=["examples", "log"],
        default="examples",
        help="what the model learned from, or every labelled query of the log (default: %(default)s)",
    )


def main(arguments: argparse.Namespace) -> None:
    from clickalign.export.folder import RULE_WRITERS, export
    from clickalign.inspect.finished import FinishedRun
    from clickalign.storage import Location

    out = Location.of(arguments.out)
    if not out.is_local:
        raise UserError(f"{out} is not local. Export to a local folder, and copy that.")
    counts = export(
        FinishedRun(Location.of(arguments.run)), arguments.format, arguments.source, Path(out.path)
    )
    unit = "rules" if arguments.format in RULE_WRITERS else "queries"
    for name, (written, left_out) in counts.items():
        reason = f"; {left_out:,} left out, since their clicks give no intent" if left_out else ""
        print(f"{out / name}: {written:,} {unit}{reason}")
