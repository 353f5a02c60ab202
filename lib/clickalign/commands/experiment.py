"""clickalign experiment GRID... --out DIR"""

import argparse
from pathlib import Path

from clickalign.commands.run import add_config_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("grids", nargs="+", metavar="GRID", help="a YAML file of rows to compare")
    add_config_arguments(parser)


def main(arguments: argparse.Namespace) -> None:
    from clickalign.config.loading import parse_overrides
    from clickalign.run.experiment.grid import load_grid

    grids = [load_grid(Path(path), parse_overrides(arguments.set)) for path in arguments.grids]

    from clickalign.setup.preflight import check_inputs

    for config in (config for grid in grids for row in grid.rows for config in row.configs):
        check_inputs(config)

    from clickalign.run.experiment.running import run_grid
    from clickalign.storage import Location

    for grid in grids:
        run_grid(grid, Location.of(arguments.out))
