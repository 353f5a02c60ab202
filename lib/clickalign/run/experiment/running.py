"""Running a grid's rows in one output folder, so that they share the stages on which they agree."""

import time
from collections.abc import Mapping
from contextlib import ExitStack

from rich.console import Console

from clickalign.errors import UserError
from clickalign.layout import FORMAT_VERSION
from clickalign.run.experiment.comparison import as_tables, compare
from clickalign.run.experiment.grid import Grid
from clickalign.run.progress import console
from clickalign.run.runner import Run, opened, prepare, run_stages
from clickalign.run.store import if_store_answers, tracked
from clickalign.run.tracking import record
from clickalign.storage import Location

COMPARISON = "comparison.json"


def run_grid(grid: Grid, out: Location) -> None:
    """A row that its data cannot support fails alone, and the grid reports it at the end."""
    planned = {row.name: [prepare(config, out) for config in row.configs] for row in grid.rows}
    with opened(out), ExitStack() as tracking:
        parent = None
        with if_store_answers():
            parent = tracking.enter_context(tracked(grid.name))
        failures = {name: failure for name in planned if (failure := _run_row(name, planned, out, parent))}
        compared = compare(grid, {name: runs for name, runs in planned.items() if name not in failures})
        earlier = (out / COMPARISON).read_json()["grids"] if (out / COMPARISON).exists() else {}
        (out / COMPARISON).write_json({"format": FORMAT_VERSION, "grids": earlier | {grid.name: compared}})
        Console(markup=False, width=None if console.is_terminal else 200).print(*as_tables(grid, compared))
        with if_store_answers():
            tracking.close()
    console.print(f"\n  Wrote {out / COMPARISON}")
    if unknown := [name for name in grid.figures if not any(name in row["figures"] for row in compared)]:
        console.print(f"  No row has the figure {', '.join(unknown)}. MLflow lists each run's metrics.")
    if failures:
        raise UserError(" ".join(f'Row "{name}" failed: {failure}' for name, failure in failures.items()))


def _run_row(name: str, planned: Mapping[str, list[Run]], out: Location, parent: str | None) -> str | None:
    for run in planned[name]:
        title = name if len(planned[name]) == 1 else f"{name}, seed={run.config.seed}"
        console.print(f"\n{title}")
        run.started, failure = time.time(), None
        try:
            run_stages(run, out, until="evaluate")
        except UserError as error:
            failure = str(error)
        if parent:
            record(run, title, parent, failure)
        if failure:
            return failure
    return None
