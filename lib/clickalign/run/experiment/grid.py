"""A grid file, and the rows that it stands for."""

from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field, NonNegativeInt

from clickalign.config.base import InputPath, Settings, Strings
from clickalign.config.loading import checked, load_config, read_yaml
from clickalign.config.settings import Config
from clickalign.errors import UserError

MAX_RUNS = 1_000


class RowSettings(Settings):
    name: str
    set: dict[str, Any] = {}
    vary: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(
        default={}, description="One row for each combination of these keys' values."
    )
    seeds: list[NonNegativeInt] = Field(default=[], description="The row shows the mean of these runs.")
    against: str | None = Field(default=None, description="An earlier row, to measure the gain over.")


class GridSettings(Settings):
    config: InputPath
    set: dict[str, Any] = {}
    figures: Strings = Field(default=[], description="The columns. Default: every set's F1 scores.")
    rows: Annotated[list[RowSettings], Field(min_length=1)]


class Row(NamedTuple):
    name: str
    configs: list[Config]
    """One for each seed."""
    against: str | None


class Grid(NamedTuple):
    name: str
    figures: list[str]
    rows: list[Row]


def load_grid(path: Path, overrides: Mapping[str, Any]) -> Grid:
    """Checks every row's config. A row's settings overrule `overrides`, which overrule the grid's."""
    settings = checked(GridSettings, read_yaml(path), path)
    rows: dict[str, Row] = {}
    for row in settings.rows:
        for suffix, varied in _variations(row.vary):
            name, against = row.name + suffix, row.against
            if name in rows:
                raise UserError(f'{path} has two rows named "{name}".')
            if against is not None:
                against = next((other for other in (against + suffix, against) if other in rows), None)
                if against is None:
                    raise UserError(f'{path}: "{name}" is against "{row.against}", which is no earlier row.')
            if len(rows) >= MAX_RUNS:
                raise UserError(f"{path} has more than {MAX_RUNS:,} rows. Vary fewer settings.")
            changes = settings.set | dict(overrides) | row.set | varied
            runs = [changes | {"seed": seed} for seed in row.seeds] or [changes]
            try:
                rows[name] = Row(name, [load_config(settings.config, run) for run in runs], against)
            except UserError as error:
                raise UserError(f'{path}, row "{name}": {error}') from None
    return Grid(path.stem, settings.figures, list(rows.values()))


def _variations(vary: Mapping[str, list[Any]]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each combination, and what it adds to the row's name."""
    for values in product(*vary.values()):
        chosen = dict(zip(vary, values, strict=True))
        yield "".join(f", {key.rpartition('.')[2]}={value}" for key, value in chosen.items()), chosen
