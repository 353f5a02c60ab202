"""`clickalign check`: what a config reads, and how many clicks reach the graph."""

import argparse
import shlex
from pathlib import Path

from clickalign.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", type=Path)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting")


def main(arguments: argparse.Namespace) -> None:
    from clickalign.config.loading import load_config, parse_overrides
    from clickalign.setup.checkup import check_up
    from clickalign.setup.preflight import check_inputs

    config = load_config(arguments.config, parse_overrides(arguments.set))
    check_inputs(config)
    found = check_up(config)
    print("\n".join(found.lines), end="\n\n")
    for warning in found.warnings:
        print(f"Warning: {warning}")
    if found.faults:
        raise UserError(" ".join(found.faults))
    verdict = "A run can go ahead, with the losses above" if found.warnings else "No fault found"
    print(f"{verdict}. Next: clickalign run {shlex.quote(str(arguments.config))} --out DIR")
