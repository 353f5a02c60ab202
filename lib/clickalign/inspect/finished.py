"""A run's output folder, read without Spark."""

from collections.abc import Iterator
from typing import Any

import pyarrow.dataset as ds

from clickalign.errors import UserError
from clickalign.layout import FORMAT_VERSION, SUMMARY
from clickalign.storage import Location

Row = dict[str, Any]


class FinishedRun:
    def __init__(self, out: Location) -> None:
        if not (out / SUMMARY).exists():
            raise UserError(f"{out} has no {SUMMARY}. Give the folder that `clickalign run --out` wrote.")
        self.out, self.summary = out, (out / SUMMARY).read_json()
        if self.summary["format"] > FORMAT_VERSION:
            raise UserError(f"{out} was written by a newer clickalign. Upgrade.")

    def rows(
        self, stage: str, table: str, where: Any = None, columns: list[str] | None = None
    ) -> Iterator[Row]:
        """A stage's table, a batch at a time."""
        record = self.summary["stages"].get(stage)
        place = self.out / "stages" / record["folder"] / table if record else None
        if place is None or not place.exists():
            raise UserError(f"{self.out} lacks the {stage} stage's results. Finish it with `clickalign run`.")
        dataset = ds.dataset(place.path, filesystem=place.filesystem)
        return (
            row for batch in dataset.to_batches(columns=columns, filter=where) for row in batch.to_pylist()
        )
