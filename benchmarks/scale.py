"""Time, shuffle and peak memory of each stage, on generated logs of several sizes and kinds."""

import argparse
import shutil
from itertools import product
from pathlib import Path

from generate import graph_file, log_folder, next_day
from measure import CHECKOUT, measured_run, print_table, write_config

HEADER = ["Stage", "Seconds", "CPU seconds", "Shuffle, GB", "Peak memory, GB", "Python driver, GB"]
COLUMNS = ("seconds", "cpu", "shuffle", "memory", "driver")
DAYS = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("out/benchmarks"))
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])
    parser.add_argument("--skew", action="store_true", help="also with a hub page and a hub entity")
    parser.add_argument("--dropped", action="store_true", help="also with no query in nine rows of ten")
    parser.add_argument("--next-day", action="store_true", help="then again, with a thirtieth more log")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="also run this other version")
    parser.add_argument("--graph-copies", type=int, default=1, help="multiplies the 50,000 films")
    parser.add_argument("--until", help="stop after this stage")
    arguments = parser.parse_args()
    data, totals = arguments.data.absolute(), {}

    def measure(name: str, out: Path, checkout: Path) -> None:
        stages = measured_run(out, checkout, *(["--until", arguments.until] if arguments.until else []))
        print_table(name, HEADER, [[stage, *map(figures.get, COLUMNS)] for stage, figures in stages.items()])
        totals[name] = stages["whole run"]

    kinds = ["", *["skewed"] * arguments.skew, *["dropped"] * arguments.dropped]
    checkouts = {"": CHECKOUT} | ({"beside": arguments.beside.absolute()} if arguments.beside else {})
    for rows, kind, version in product(arguments.rows, kinds, checkouts):
        more = list(filter(None, [kind, version]))
        name = ", ".join([f"{rows:,} rows", *more])
        out = data / "-".join([f"run-{rows}-{arguments.graph_copies}", *more])
        shutil.rmtree(out, ignore_errors=True)
        graph, logs = (
            graph_file(data, kind == "skewed", arguments.graph_copies),
            [log_folder(data, rows, kind)],
        )
        write_config(out, checkouts[version], graph, logs)
        measure(name, out, checkouts[version])
        if arguments.next_day and not kind:
            write_config(out, checkouts[version], graph, [*logs, next_day(data, rows // DAYS)])
            measure(f"{name}, then a thirtieth more", out, checkouts[version])
    first = next(iter(totals.values()))
    ratios = [
        [name, *(each[key] / first[key] for key in ("seconds", "memory", "driver"))]
        for name, each in totals.items()
    ]
    print_table("Beside the first", ["Log", "Time", "Peak memory", "Python driver"], ratios)


if __name__ == "__main__":
    main()
