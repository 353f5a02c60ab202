"""CSV and TSV as people and spreadsheets save them. Every cell stays text, so "007" and "null" survive."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import polars as pl

from clickalign.config.sources import Source
from clickalign.formats.files import (
    MAX_LINE,
    MAX_LINES_IN_RECORD,
    UNDECODED,
    Share,
    head,
    line_blocks,
    line_fault,
    wrong_encoding,
)
from clickalign.formats.header import SNIFFED_ROWS, find_header
from clickalign.storage import Location

SNIFFED_CHARACTERS = 1_000
MIN_CELLS = 2
WRONG_WIDTH = "malformed: wrong number of cells"
csv.field_size_limit(MAX_LINE)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    columns: list[str]
    header: list[str] | None
    first_line: int


def sniff_layout(file: Location, source: Source) -> Layout:
    """Finds the delimiter, and the header below any title rows."""
    text = head(file, source.encoding, SNIFFED_ROWS)
    if text.count(UNDECODED) > text.count("\n") / 100:
        line = text.count("\n", 0, text.index(UNDECODED)) + 1
        raise wrong_encoding(f"{file}, line {line}", source.encoding)
    lines = re.split(r"\r\n?|\n", text.replace("\0", " "), maxsplit=SNIFFED_ROWS)[:SNIFFED_ROWS]
    delimiter = source.delimiter or _delimiter(lines)
    rows = {
        number: _cells(line, delimiter) or line.split(delimiter)
        for number, line in enumerate(lines, 1)
        if not line.startswith("sep=")
    }
    header = find_header(file, rows, source.header, "line")
    return Layout(delimiter, header.columns, header.cells, header.first_row)


def _delimiter(lines: list[str]) -> str:
    """The detector's time grows steeply with a line's length, so it gets their starts."""
    filled = [line[:SNIFFED_CHARACTERS] for line in lines if line.strip()]
    if sum("\t" in line for line in filled) > len(filled) / 2:
        return "\t"
    import clevercsv  # Slow to load, and the executors never sniff.

    dialect = clevercsv.Detector().detect("\n".join(filled[:20]), delimiters=[",", ";", "|", "\t"])
    return (dialect and dialect.delimiter) or ","


def _cells(record: str, delimiter: str) -> list[str] | None:
    """None when the quotes in `record` are not CSV quoting."""
    try:
        return next(csv.reader([record], delimiter=delimiter, strict=True, skipinitialspace=True), [])
    except csv.Error:
        return None


def read_delimited(file: Location, encoding: str, layout: Layout, share: Share) -> Iterator[pl.DataFrame]:
    """Frames of `_place`, `_dropped` and the columns. Blank rows and repeats of the header are passed over.

    A row may leave out its last cells, as many writers do when those are empty.
    """
    return (rows_of_lines(lines, layout) for lines in line_blocks(file, encoding, share, quoted=True))


def rows_of_lines(lines: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    width, cells = len(layout.columns), pl.col("cells")
    lines = lines.with_columns(pl.col("text").str.replace_all("\0", " ", literal=True))
    rows = _split(lines.filter(pl.col("line") >= layout.first_line), layout)
    rows = rows.filter(pl.col("text").str.contains(rf'[^\s"\x1a\x{{{ord(layout.delimiter):x}}}]'))
    if layout.header:
        rows = rows.filter(cells != pl.lit(layout.header, pl.List(pl.String)))
    overflows = cells.list.slice(width).list.join("").str.strip_chars() != ""
    misfit = pl.when(overflows | (cells.list.len() < min(width, MIN_CELLS))).then(pl.lit(WRONG_WIDTH))
    return rows.select(
        *(cells.list.get(n, null_on_oob=True).alias(name) for n, name in enumerate(layout.columns)),
        _place=pl.format("line {}", "line"),
        _dropped=pl.coalesce(line_fault(), misfit),
    )


def _split(lines: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """Lines in which a cell opens with a quote go through the csv module; the rest need only a split."""
    rows = lines.with_columns(cells=pl.col("text").str.split(layout.delimiter))
    opens_quote = lines["text"].str.contains(rf'(?:^|\x{{{ord(layout.delimiter):x}}}) *"')
    if not opens_quote.any():
        return rows
    texts = lines["text"].to_list()
    records: dict[int, list[str]] = {}
    continued: set[int] = set()
    for start in opens_quote.arg_true():
        if start not in continued and (record := _quoted_record(texts, start, layout)):
            records[start], length = record
            continued.update(range(start + 1, start + length))
    # Arrow-side splitting of one joined string is far quicker than building a list column cell by cell.
    joined = pl.Series(["\0".join(cells) for cells in records.values()], dtype=pl.String)
    parsed = lines[list(records)].with_columns(cells=joined.str.split("\0"))
    plain = rows.filter(~pl.int_range(pl.len()).is_in(list(chain(records, continued))))
    return pl.concat([plain, parsed]).sort("line")


def _quoted_record(lines: list[str], start: int, layout: Layout) -> tuple[list[str], int] | None:
    """The cells and line count of the record at `start`, or None when its quotes are plain characters."""
    width, delimiter = len(layout.columns), layout.delimiter
    if (cells := _cells(lines[start], delimiter)) is not None:
        as_typed = delimiter == "\t" and len(cells) != width == lines[start].count("\t") + 1
        return None if as_typed else (cells, 1)
    # TSV is often unquoted, and there two whole rows in a row are no single record.
    if all(line.count("\t") == width - 1 for line in lines[start : start + 2]) and delimiter == "\t":
        return None
    for end in range(start + 1, min(start + MAX_LINES_IN_RECORD, len(lines))):
        if '"' in lines[end] and (cells := _cells("\n".join(lines[start : end + 1]), delimiter)):
            return (
                (cells, end + 1 - start)
                if _fits(cells, width, lines[start + 1 : end + 1], delimiter)
                else None
            )
    return None


def _fits(cells: list[str], width: int, later_lines: list[str], delimiter: str) -> bool:
    """Two stray quotes can swallow the rows between them, so a short record must hold no whole row."""
    whole_rows = any(line.count(delimiter) >= len(cells) - 1 for line in later_lines)
    return len(cells) == width or (len(cells) < width and not whole_rows)
