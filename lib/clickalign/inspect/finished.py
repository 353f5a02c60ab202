"""A run's output folder, read without Spark."""

from collections.abc import Iterator
from typing import Any

import pyarrow.dataset as ds

from clickalign.errors import UserError
from clickalign.layout import CANDIDATE, FORMAT_VERSION, MODEL, PREVIOUS, SUMMARY
from clickalign.storage import Location

Row = dict[str, Any]


class FinishedRun:
    def __init__(self, out: Location) -> None:
        if not (out / SUMMARY).exists():
            raise UserError(f"{out} has no {SUMMARY}. Give the folder that `clickalign run --out` wrote.")
        self.out, self.summary = out, (out / SUMMARY).read_json()
        if self.summary["format"] > FORMAT_VERSION:
            raise UserError(f"{out} was written by a newer clickalign. Upgrade.")

    @staticmethod
    def around(model: Location) -> FinishedRun | None:
        """The run in whose output folder a model lies, published or not."""
        out = model.parent.parent if model.parent.name in (PREVIOUS, CANDIDATE) else model.parent
        return FinishedRun(out) if model.name == MODEL and (out / SUMMARY).exists() else None

    def has(self, stage: str, name: str) -> bool:
        record = self.summary["stages"].get(stage)
        return bool(record) and (self.out / "stages" / record["folder"] / name).exists()

    def place(self, stage: str, name: str) -> Location:
        if not self.has(stage, name):
            raise UserError(f"{self.out} lacks the {stage} stage's results. Finish it with `clickalign run`.")
        return self.out / "stages" / self.summary["stages"][stage]["folder"] / name

    def rows(
        self, stage: str, table: str, where: Any = None, columns: list[str] | None = None
    ) -> Iterator[Row]:
        """A stage's table, a batch at a time."""
        place = self.place(stage, table)
        dataset = ds.dataset(place.path, filesystem=place.filesystem)
        return (
            row for batch in dataset.to_batches(columns=columns, filter=where) for row in batch.to_pylist()
        )

    def public_words(self) -> list[str]:
        """None are known for a run of the first format."""
        rows = self.rows("clicks", "public_words") if self.has("clicks", "public_words") else ()
        return [row["word"] for row in rows]
