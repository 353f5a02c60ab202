"""What `check` finds, and the lines that it shows for a sample of rows."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

import polars as pl

from clickalign.formats.files import BAD_ENCODING
from clickalign.setup.sample import Sample
from clickalign.terminal import printable

EXAMPLES = 3


@dataclass
class Findings:
    lines: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Much is lost, and the run goes on."""
    faults: list[str] = field(default_factory=list)
    """The run would stop, or learn nothing."""

    def show(self, line: str) -> None:
        self.lines.append(printable(line))

    def warn(self, message: str) -> None:
        self.warnings.append(printable(message))

    def fail(self, message: str, sure: bool = True) -> None:
        """What only a part of the input shows is not `sure`, and so a warning."""
        if sure:
            self.faults.append(printable(message))
        else:
            self.warn(f"In the part that was read: {message[0].lower()}{message[1:]}")


def check_rows(found: Findings, title: str, sample: Sample, unit: str, max_malformed_share: float) -> None:
    found.show(
        f"{title}: {len(sample.good):,} {unit}{'' if sample.whole else ', from the start of the files'}"
    )
    rows = sample.rows if "rows" in sample.rows.columns else sample.rows.with_columns(rows=1)
    dropped = rows.drop_nulls("dropped").group_by("dropped", maintain_order=True)
    malformed, mend = 0, "Mend the rows named above"
    for reason, count, file, place in dropped.agg(pl.sum("rows"), pl.first("file", "place")).iter_rows():
        first = ", ".join(filter(None, [PurePosixPath(file).name, place]))
        found.show(f"  {count:,} set aside, {reason} (first: {first})")
        malformed += count * reason.startswith("malformed")
        mend += ", or set the source's encoding" * (reason == BAD_ENCODING)
    total = int(rows["rows"].sum())
    if malformed > max_malformed_share * total:
        found.fail(
            f"{malformed / total:.0%} of the {title.lower()} is malformed, and max_malformed_share "
            f"is {max_malformed_share:g}. {mend}, or raise it."
        )
    elif malformed:
        found.warn(f"{malformed:,} of the {title.lower()}'s {total:,} rows cannot be read. {mend}.")


def commonest(values: pl.Series) -> str:
    counts = values.alias("value").value_counts().sort("count", "value", descending=[True, False])
    return ", ".join(value[:40] for value in counts["value"].head(EXAMPLES))
