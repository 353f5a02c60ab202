"""Excel workbooks. The table is the largest visible sheet, and every cell is text."""

import re
from collections.abc import Iterator
from functools import lru_cache

import polars as pl

from clickalign.config.sources import Source
from clickalign.errors import UserError
from clickalign.formats.files import HEAD_BYTES, Share
from clickalign.formats.header import SNIFFED_ROWS, Header, check_width, find_header
from clickalign.formats.packed import members, opened
from clickalign.storage import Location

ROWS_IN_BATCH = 20_000
MAX_CELLS = 100_000_000
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def workbook_header(file: Location, source: Source) -> Header:
    return _header(file, source, _sheet(file, source.sheet, file.info().mtime_ns))


def read_workbook(file: Location, source: Source, share: Share) -> Iterator[pl.DataFrame]:
    sheet = _sheet(file, source.sheet, file.info().mtime_ns)
    header = _header(file, source, sheet)
    rows = sheet.rename(dict(zip(sheet.columns, header.columns, strict=True)))
    empty = pl.all_horizontal(pl.col(name).is_null() for name in header.columns)
    repeated = pl.all_horizontal(
        pl.col(name).fill_null("") == cell
        for name, cell in zip(header.columns, header.cells or (), strict=False)
    )
    rows = rows.with_columns(
        # Excel keeps a day as its midnight.
        pl.all().str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "${1}"),
        _place=pl.format("row {}", pl.int_range(pl.len()) + 1),
        _dropped=pl.lit(None, pl.String),
    )
    rows = rows.slice(header.first_row - 1).filter(~empty, ~repeated if header.cells else True)
    for number, start in enumerate(range(0, max(len(rows), 1), ROWS_IN_BATCH)):
        if share.holds(number):
            yield rows.slice(start, ROWS_IN_BATCH)


def _header(file: Location, source: Source, sheet: pl.DataFrame) -> Header:
    rows = sheet.head(SNIFFED_ROWS).fill_null("").rows()
    return find_header(file, {n: list(row) for n, row in enumerate(rows, 1)}, source.header, "row")


@lru_cache(maxsize=2)
def _sheet(file: Location, name: str | None, changed: int | None) -> pl.DataFrame:
    """A sheet can only be read whole, and one command reads it several times."""
    import fastexcel

    _check_extent(file)
    try:
        with opened(file) as stream:
            book = fastexcel.read_excel(stream.read())
        if name and name not in book.sheet_names:
            raise UserError(f'{file} has no sheet "{name}"; it has {", ".join(book.sheet_names)}. Set sheet.')
        sheets = [
            book.load_sheet(each, header_row=None, skip_rows=0, dtypes="string")
            for each in ([name] if name else book.sheet_names)
        ]
        sheet = max(sheets, key=lambda each: (each.visible == "visible", each.height * each.width))
        check_width(file, sheet.width)
        return sheet.to_polars()
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise UserError(f"{file} cannot be read as a workbook: {cause}. Save it again as .xlsx.") from error


def _check_extent(file: Location) -> None:
    """A sheet takes memory for every cell up to its last, so one stray cell far away can exhaust it."""
    for sheet in (member for member in members(file) if member.parent.name == "worksheets"):
        with opened(sheet) as stream:
            last = _EXTENT.search(stream.read(HEAD_BYTES))
        width = last and sum((letter - 64) * 26**place for place, letter in enumerate(last[1][::-1]))
        if last and width and width * int(last[2]) > MAX_CELLS:
            raise UserError(
                f"{file} has a sheet that reaches to cell {(last[1] + last[2]).decode()}, and the limit is "
                f"{MAX_CELLS:,} cells. Delete what lies beyond the table, or save it as CSV."
            )
