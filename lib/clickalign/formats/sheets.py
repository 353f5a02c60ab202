"""Labelled queries that a person edits in a spreadsheet or an editor: marks in the text, and no offsets.

[milwakee](brand=Milwaukee) cordless [drill](product_type)
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clickalign.config.sources import Source
from clickalign.errors import UserError
from clickalign.formats.files import Share, format_by_name, head
from clickalign.formats.tables import open_table
from clickalign.storage import Location

MARKED, ASKED, SEARCHES = "labelled query", "asks for", "searches"
ENDINGS = (".xlsx", ".csv", ".tsv")
_VALUE = r"(?:\([^()\\]*\)|[^()\\])*"
_PIECE = re.compile(
    r"\\(?P<escaped>[][\\])|(?P<plain>[^][])"
    r"|\[(?P<words>(?:\\.|[^][\\])+)\] ?\((?P<slot>[^=()]+)(?:=(?P<value>(?:\\.|\([^()\\]*\)|[^()\\])*))?\)",
    re.DOTALL,
)
# What a spreadsheet takes from a CSV file as it is. It makes a formula, number, date or truth value of the rest.
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_STAYS_TEXT = re.compile(rf"\[|(?!(?:true|false|{_MONTH}\W*\d[\d\W]*)\s*$)[^\W\d_]", re.IGNORECASE)
_GUARD = "'"


def marked(query: str, slots: Sequence[Mapping[str, Any]]) -> str:
    pieces, done = [], 0
    for slot in slots:
        value = slot["value"] or ""
        value = value if re.fullmatch(_VALUE, value) else re.sub(r"[()\\]", r"\\\g<0>", value)
        words = _escaped(query[slot["start"] : slot["end"]])
        pieces += [
            _escaped(query[done : slot["start"]]),
            f"[{words}]({slot['slot']}{'=' * bool(value)}{value})",
        ]
        done = slot["end"]
    return "".join([*pieces, _escaped(query[done:])])


def unmarked(text: str) -> dict[str, Any]:
    """The `query` and its `slots`. Raises `ValueError` at a bracket that is part of no mark.

    >>> unmarked("red [nike](brand=Nike)")
    {'query': 'red nike', 'slots': [{'slot': 'brand', 'start': 4, 'end': 8, 'value': 'Nike'}]}
    """
    query, slots, at = "", [], 0
    while at < len(text):
        if not (piece := _PIECE.match(text, at)):
            raise ValueError(f'the bracket at "{text[at : at + 20]}" is not part of a mark')
        words = _unescaped(piece["words"] or "")
        if words.strip():
            start = len(query) + len(words) - len(words.lstrip())
            place = {"slot": piece["slot"].strip(), "start": start, "end": len(query) + len(words.rstrip())}
            slots.append(place | {"value": _unescaped(piece["value"] or "").strip() or None})
        query, at = query + (words or piece["escaped"] or piece["plain"]), piece.end()
    return {"query": query, "slots": slots}


def is_sheet(file: Location) -> bool:
    if (format := format_by_name(file)) == "xlsx":
        return bool(open_table(file, format, Source(path=[file.uri]))[0].find(MARKED))
    return format == "csv" and bool(re.search(r"labelled\W*_?query", head(file, "utf-8").lower()))


def read_sheet(file: Location) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row's place, and its record in the form that a line of JSON has."""
    table, read = open_table(file, format_by_name(file) or "csv", Source(path=[file.uri]))
    text, asked = table.find(MARKED), table.find(ASKED)
    if text is None:
        raise UserError(f'{file} has no column "{MARKED}"; it has {", ".join(table.columns)}.')
    for row in (row for rows in read(Share()) for row in rows.iter_rows(named=True)):
        if row["_dropped"]:
            raise UserError(
                f"{file}, {row['_place']}, is {row['_dropped']}. Mend the row, and save as UTF-8."
            )
        if not (cell := (row[text] or "").strip().removeprefix(_GUARD)):
            continue
        try:
            record = unmarked(cell)
        except ValueError as error:
            raise UserError(
                f"{file}, {row['_place']}: {error}. Write [words](slot) or [words](slot=value), and \\[ for a bracket."
            ) from None
        names = re.split(r"[,;|]", (row[asked] if asked else None) or "")
        yield row["_place"], record | {"implicit": [name for name in map(str.strip, names) if name]}


def sheet_bytes(rows: Sequence[tuple[str, str, int]], ending: str) -> bytes:
    """Each row is a marked query, what it asks for, and its searches."""
    header = (MARKED, ASKED, SEARCHES)
    if ending == ".xlsx":
        return _workbook(
            [header, *[(_GUARD * text.startswith(_GUARD) + text, *rest) for text, *rest in rows]]
        )
    content = io.StringIO()
    guarded = [(text if _STAYS_TEXT.match(text) else _GUARD + text, *rest) for text, *rest in rows]
    # Quotes keep a cell whole in a spreadsheet that also splits at semicolons.
    writer = csv.writer(content, delimiter="\t" if ending == ".tsv" else ",", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([header, *guarded])
    return content.getvalue().encode("utf-8-sig")


def _workbook(rows: Sequence[Sequence[Any]]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        sheet, as_text = workbook.add_worksheet(), workbook.add_format({"num_format": "@"})
        sheet.set_column(0, 0, 110, as_text)
        sheet.set_column(1, 1, 20, as_text)
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                (sheet.write_string if isinstance(cell, str) else sheet.write_number)(number, column, cell)
    return content.getvalue()


def _escaped(text: str) -> str:
    return re.sub(r"[][\\]", r"\\\g<0>", text)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([][()\\])", r"\1", text)
