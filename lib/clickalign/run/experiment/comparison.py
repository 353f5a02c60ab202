"""Finished rows side by side: mean figures, and gains with their bootstrap intervals."""

import re
from collections.abc import Mapping, Sequence
from statistics import mean
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.box import SIMPLE_HEAD
from rich.table import Table

from clickalign.inspect.evaluate.scores import bootstrap_difference
from clickalign.run.experiment.grid import Grid
from clickalign.run.runner import Run
from clickalign.run.tracking import figures

_MICRO_F1 = re.compile(r"([\w-]+)\.(\w+)\.f1")


def compare(grid: Grid, finished: Mapping[str, Sequence[Run]]) -> list[dict[str, Any]]:
    """`finished` has each row's runs, one for each seed. A row that failed is not in it."""
    compared = []
    for row in grid.rows:
        if not (runs := finished.get(row.name)):
            continue
        each = [figures(run) for run in runs]
        shown = grid.figures or list(filter(_MICRO_F1.fullmatch, each[0]))
        values = {name: [one[name] for one in each] for name in shown if all(name in one for one in each)}
        gains = {}
        for name in values if row.against in finished else ():
            before, after = _tallies(finished[row.against or ""], name), _tallies(runs, name)
            if before is not None and after is not None and before[0] == after[0]:
                gains[name] = bootstrap_difference(before[1], after[1])
        compared.append(
            {
                "name": row.name,
                "figures": {name: mean(by_seed) for name, by_seed in values.items()},
                "by_seed": values,
                "against": row.against,
                "gains": gains,
                "models": [str(run.results["model"]) for run in runs],
            }
        )
    return compared


def _tallies(runs: Sequence[Run], figure: str) -> tuple[list[Any], NDArray[Any]] | None:
    """A micro F1's queries, and each one's tally over the seeds. None unless all runs scored the same ones."""
    if not (parts := _MICRO_F1.fullmatch(figure)):
        return None
    scored, measure = parts.groups()
    if not all(measure in run.metrics["sets"].get(scored, {}).get("measures", {}) for run in runs):
        return None
    files = [(run.folders["evaluate"] / "parses" / f"{scored}.json").read_json() for run in runs]
    if any(file["gold"] != files[0]["gold"] for file in files):
        return None
    return files[0]["gold"], np.mean([file["tallies"][measure] for file in files], axis=0)


def as_tables(grid: Grid, compared: Sequence[Mapping[str, Any]]) -> list[Table]:
    names = grid.figures or list(dict.fromkeys(name for row in compared for name in row["figures"]))
    scores = Table(grid.name, *[name.replace(".", "\n") for name in names], box=SIMPLE_HEAD)
    gains = Table("row", "against", "figure", "gain", "95% interval", box=SIMPLE_HEAD)
    for row in compared:
        found = row["figures"]
        scores.add_row(row["name"], *[f"{found[name]:.1f}" if name in found else "-" for name in names])
        for name, (gain, low, high) in row["gains"].items():
            gains.add_row(row["name"], row["against"], name, f"{gain:+.1f}", f"{low:+.1f} to {high:+.1f}")
    return [table for table in (scores, gains) if table.row_count]
