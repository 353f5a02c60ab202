"""`clickalign check`: what a config reads, and how many clicks reach the graph."""

import argparse
from pathlib import Path

from clickalign.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", type=Path)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting")


def main(arguments: argparse.Namespace) -> None:
    from clickalign.config.loading import load_config, parse_overrides
    from clickalign.setup.checkup import Checkup
    from clickalign.setup.preflight import check_inputs

    config = load_config(arguments.config, parse_overrides(arguments.set))
    check_inputs(config)
    checkup = Checkup(config)
    print("\n".join(checkup.report()))
    if checkup.faults:
        raise UserError(" ".join(checkup.faults))
    print(f"\nNo fault found. Next: clickalign run {arguments.config} --out DIR")
