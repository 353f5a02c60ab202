"""Where a table's header is among its first rows, and what the columns are called."""

import re
from collections import Counter
from dataclasses import dataclass

from clickalign.errors import UserError

SNIFFED_ROWS = 60
MAX_COLUMNS = 3_000
_URL = re.compile(r"\s*https?://", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    columns: list[str]
    cells: list[str] | None
    """As written. None for a table with no header."""
    first_row: int
    """Of the data, counted from 1."""


def find_header(file: object, rows: dict[int, list[str]], has_header: bool | None, unit: str) -> Header:
    """The header is the first row that is as full as rows usually are. Those above it are titles."""
    filled = {number: sum(bool(cell.strip()) for cell in row) for number, row in rows.items()}
    usual = Counter(count for count in filled.values() if count).most_common()
    if not usual:
        raise UserError(f"{file} is empty. Export it again, or take it out of the config.")
    needed = next((count for count, _ in usual if count > 1), 1)
    # A data frame's index leaves the header's first cell blank.
    first = next(n for n, count in filled.items() if count + (count > 1 and not rows[n][0]) >= needed)
    names = [" ".join(cell.split()) for cell in rows[first]]
    check_width(file, len(names))
    if has_header is False or (has_header is None and any(map(_URL.match, names))):
        return Header([str(n + 1) for n in range(len(names))], None, first)
    if twice := [name for name, count in Counter(filter(None, names)).items() if count > 1]:
        raise UserError(f'{file}, {unit} {first}, has two columns named "{twice[0]}". Rename one.')
    return Header([name or str(n + 1) for n, name in enumerate(names)], rows[first], first + 1)


def check_width(file: object, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise UserError(
            f"{file} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Export only those that people search by."
        )
