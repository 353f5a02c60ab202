"""JSON records, one a line or all in one document, and nested records as flat rows."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import polars as pl

from clickalign.errors import UserError
from clickalign.formats.files import Share, head, line_blocks, line_fault, whole_text
from clickalign.formats.header import check_width
from clickalign.formats.triples import OUTSIDE, Triple, Wanted, standing_for, triple_frame
from clickalign.storage import Location

NOT_JSON = "malformed: not a JSON object"
TOO_DEEP = "malformed: nested too deeply"
NO_RECORD = r"^[\s\[\]\x1a]*$"
MAX_DEPTH = 50
RECORDS_IN_BATCH = 10_000
# Numbers stay as written, so that a long id keeps its digits.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)

Record = tuple[str, dict[str, Any] | str]
"""A place in the file, and the object there or the reason why there is none."""


def parse_object(text: str) -> dict[str, Any] | str:
    try:
        record = _DECODER.decode(text.strip().removesuffix(","))
    except ValueError, RecursionError:
        return NOT_JSON
    return record if isinstance(record, dict) else NOT_JSON


def has_record_lines(file: Location, encoding: str) -> bool:
    """Whether the file is JSON Lines, or an array with one record a line as in Wikidata's dump."""
    lines = head(file, encoding).strip().splitlines()
    if re.search(r"\.(jsonl|ndjson)\b", file.name.lower()) and lines[:1] not in (["{"], ["["]):
        return not "".join(lines[:1]).startswith("[")
    return len(lines) > 1 and bool(re.match(r'\s*\{\s*".*(\},?\s*|.{9999})$', lines[lines[0].strip() == "["]))


def read_records(
    file: Location, encoding: str, share: Share, keep: pl.Expr | bool = True
) -> Iterator[Iterable[Record]]:
    """The share's records, in batches. A line whose `text` fails `keep` is counted and not parsed."""
    if has_record_lines(file, encoding):
        for lines in line_blocks(file, encoding, share):
            yield records_of_lines(lines, keep)
    elif share.index == 0:
        numbered = enumerate(_document_records(file, encoding), 1)
        while batch := list(islice(numbered, RECORDS_IN_BATCH)):
            yield [(f"record {n}", item if isinstance(item, dict) else NOT_JSON) for n, item in batch]


def records_of_lines(lines: pl.DataFrame, keep: pl.Expr | bool = True) -> Iterable[Record]:
    filled = lines.filter(~pl.col("text").str.contains(NO_RECORD))
    rows = filled.select("line", "text", fault=pl.when(keep).then(line_fault()).otherwise(pl.lit(OUTSIDE)))
    return ((f"line {line}", fault or parse_object(text)) for line, text, fault in rows.iter_rows())


def _document_records(file: Location, encoding: str) -> Iterator[Any]:
    text, position = whole_text(file, encoding), 0
    while start := re.compile(r"\S").search(text, position):
        try:
            document, position = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise UserError(f"{file}, line {error.lineno}, is not valid JSON: {error.msg}.") from None
        except RecursionError:
            raise UserError(f"{file} is nested too deeply to be a table. Export flatter records.") from None
        yield from document if isinstance(document, list) else _unwrapped(document)


def _unwrapped(document: Any) -> list[Any]:
    """An API's answer holds its records in one list, as in {"total": 2, "products": [...]}."""
    if not isinstance(document, dict) or document.keys() & {"@context", "eventType", "event_name", "queryID"}:
        return [document]
    lists = [value for value in document.values() if isinstance(value, list)]
    return lists[0] if len(lists) == 1 and all(isinstance(item, dict) for item in lists[0]) else [document]


def triples_of_records(
    records: Iterable[Record], triples_of: Callable[[dict[str, Any]], Iterable[Triple]], wanted: Wanted
) -> pl.DataFrame:
    triples: list[Triple] = []
    faults: list[tuple[str | None, str]] = []
    batch = list(records)
    for place, record in batch:
        if isinstance(record, str):
            faults.append((place, record))
            continue
        try:
            triples += [triple for triple in triples_of(record) if wanted.wants(triple[1])]
        except LookupError, TypeError, AttributeError, ValueError, RecursionError:
            faults.append((place, "malformed: record of an unexpected shape"))
    return standing_for(triple_frame(triples, faults), len(batch) - len(faults))


def flatten(value: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each value under its dotted column name. A list gives several values under one name.

    >>> list(flatten({"brand": {"name": "Acme"}, "sizes": [{"eu": 41}, {"eu": 42}]}))
    [('brand.name', 'Acme'), ('sizes.eu', '41'), ('sizes.eu', '42')]
    >>> list(flatten({"attributes": [{"key": "fit", "value": "slim"}]}))
    [('attributes.fit', 'slim')]
    """
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        for key, item in value.items():
            yield from flatten(item, f"{name}.{key}" if name else key, depth + 1)
    elif isinstance(value, list):
        for item in value:
            yield from flatten(_entry(item), name, depth + 1)
    elif isinstance(value, tuple):
        yield from flatten(value[1], f"{name}.{value[0]}", depth + 1)
    elif value is not None:
        yield name, str(value).lower() if isinstance(value, bool) else str(value)


def _entry(item: Any) -> Any:
    """A map that is written as a list has a key and a value in each item."""
    if isinstance(item, dict) and len(item) == 2 and "value" in item:
        key = item.get("key", item.get("name"))
        return (key, item["value"]) if isinstance(key, str) else item
    return item


def _cells(record: dict[str, Any] | str) -> list[tuple[str, str]]:
    try:
        return [("_dropped", record)] if isinstance(record, str) else list(flatten(record))
    except RecursionError:
        return [("_dropped", TOO_DEEP)]


def frame_of_records(records: Iterable[Record], origin: object = "The table") -> pl.DataFrame:
    """A frame of `_place`, `_dropped` and a column for each dotted name: text, or lists of text."""
    rows: list[dict[str, Any]] = []
    listed: dict[str, bool] = {"_place": False, "_dropped": False}
    for place, record in records:
        row: dict[str, list[str]] = {"_place": [place]}
        for name, value in _cells(record):
            listed[name] = listed.get(name, False) or name in row
            row.setdefault(name, []).append(value.encode(errors="replace").decode())
        rows.append(row)
    check_width(origin, len(listed) - 2)
    columns = [
        pl.Series(name, [row.get(name) for row in rows], pl.List(pl.String))
        if several
        else pl.Series(name, [row[name][0] if name in row else None for row in rows], pl.String)
        for name, several in listed.items()
    ]
    return pl.DataFrame(columns)
