"""Labelled queries in JSON Lines, CoNLL or a sheet, and plain sentences."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from clickalign.errors import UserError
from clickalign.formats.files import UNDECODED, Share, format_by_name, head, whole_text
from clickalign.formats.packed import COMPRESSED
from clickalign.formats.records import read_records
from clickalign.formats.sheets import is_sheet, read_sheet
from clickalign.storage import Location

_TAG = re.compile(r"O|[BIESLU]-\S+")
_EXAMPLE = (
    '{"query": "...", "slots": [{"slot": "brand", "start": 0, "end": 4}], "explicit": [], "implicit": []}'
)


@dataclass(frozen=True)
class LabelledSlot:
    slot: str
    start: int
    end: int
    value: str | None = None
    entity: str | None = None


@dataclass(frozen=True)
class LabelledQuery:
    query: str
    slots: tuple[LabelledSlot, ...]
    explicit: frozenset[str]
    implicit: frozenset[str]
    has_slots: bool = True
    """False where the file says only what the query asks for."""


def read_labelled(paths: list[str]) -> list[LabelledQuery]:
    """A fault stops the reading, since a score on part of a set would mislead."""
    queries: list[LabelledQuery] = []
    for file in _files(paths):
        if is_sheet(file):
            if not (rows := list(read_sheet(file))):
                raise UserError(f"{file} has no labelled query below its header. Take it out of the config.")
            queries += _from_records(file, rows, labels_needed=True)
        elif _is_json(file, lines := _lines(file)):
            queries += _from_records(file, _json_records(file), labels_needed=True)
        else:
            queries += _from_conll(file, lines)
    return queries


def read_sentences(paths: list[str]) -> list[str]:
    """The lines of plain files, and the queries of labelled ones."""
    sentences: list[str] = []
    for file in _files(paths):
        if is_sheet(file):
            sentences += [record["query"] for _, record in read_sheet(file)]
        elif _is_json(file, lines := _lines(file)):
            sentences += [
                each.query for each in _from_records(file, _json_records(file), labels_needed=False)
            ]
        elif _tag_column(lines) is not None:
            sentences += [labelled.query for labelled in _from_conll(file, lines)]
        else:
            sentences += filter(None, map(str.strip, lines))
    return sentences


def is_labelled(file: Location) -> bool:
    """By its start, as against a click log or plain sentences."""
    if is_sheet(file) or format_by_name(file) in ("xlsx", "parquet"):
        return is_sheet(file)
    start = head(file, "utf-8")
    return (
        bool(re.search(r'"(slots|explicit|implicit)"\s*:', start))
        or _tag_column(start.splitlines()) is not None
    )


def _files(paths: list[str]) -> Iterator[Location]:
    return (file for path in paths for file in Location.of(path).files())


def _lines(file: Location) -> list[str]:
    lines = re.split(r"\r\n?|\n", whole_text(file, "utf-8"))
    if bad := [number for number, line in enumerate(lines, 1) if UNDECODED in line]:
        raise UserError(f"{file}, line {bad[0]}, is not UTF-8 text. Save the file as UTF-8.")
    if not any(map(str.strip, lines)):
        raise UserError(f"{file} is empty. Take it out of the config.")
    return lines


def _is_json(file: Location, lines: list[str]) -> bool:
    named = COMPRESSED.sub("", file.name.lower()).endswith((".json", ".jsonl", ".ndjson"))
    return named or next(filter(None, map(str.strip, lines))).startswith('{"')


def _json_records(file: Location) -> Iterator[tuple[str, Any]]:
    return (placed for batch in read_records(file, "utf-8", Share()) for placed in batch)


def _from_records(
    file: Location, records: Iterable[tuple[str, Any]], labels_needed: bool
) -> Iterator[LabelledQuery]:
    for place, record in records:
        try:
            yield _labelled(record, labels_needed)
        except (ValueError, TypeError, KeyError) as error:
            cause = f"a slot has no {error}" if isinstance(error, KeyError) else error
            raise UserError(f"{file}, {place}: {cause}. A line looks like {_EXAMPLE}") from None


def _labelled(record: dict[str, Any] | str, labels_needed: bool) -> LabelledQuery:
    if isinstance(record, str):
        raise ValueError("this is not a JSON object")
    if not isinstance(query := record.get("query"), str):
        raise ValueError('there is no "query"')
    if labels_needed and not record.keys() & {"slots", "explicit", "implicit"}:
        raise ValueError('there is no "slots", "explicit" or "implicit"')
    slots = tuple(
        LabelledSlot(
            str.strip(slot["slot"]),
            _offset(slot["start"]),
            _offset(slot["end"]),
            *(str(slot[key]) if slot.get(key) else None for key in ("value", "entity")),
        )
        for slot in record.get("slots") or ()
    )
    for slot in slots:
        if not 0 <= slot.start < slot.end <= len(query):
            raise ValueError(f"slot {slot.slot} at {slot.start}-{slot.end} lies outside the query")
    explicit = record.get("explicit", [slot.slot for slot in slots])
    return LabelledQuery(query, slots, _labels(explicit), _labels(record.get("implicit")), "slots" in record)


def _offset(written: str) -> int:
    if not (digits := str(written).removesuffix(".0")).isdecimal():
        raise ValueError("a slot's start and end must be whole numbers")
    return int(digits)


def _labels(value: Any) -> frozenset[str]:
    return frozenset(map(str.strip, [value] if isinstance(value, str) and value else value or ()))


def _token_rows(lines: list[str]) -> list[tuple[int, list[str]]]:
    comment = re.compile(r"-DOCSTART-|# (?!(O|[BI]-\S+)\s*$)")
    return [(number, line.split()) for number, line in enumerate(lines, 1) if not comment.match(line)]


def _tag_column(lines: list[str]) -> int | None:
    """The tag comes last, or first as in the MIT corpora."""
    rows = [cells for _, cells in _token_rows(lines) if cells]
    tagged = {at: sum(len(cells) > 1 and bool(_TAG.fullmatch(cells[at])) for cells in rows) for at in (-1, 0)}
    return next((at for at, count in tagged.items() if count > len(rows) / 2), None)


def _from_conll(file: Location, lines: list[str]) -> Iterator[LabelledQuery]:
    at = _tag_column(lines)
    if at is None:
        raise UserError(
            f"{file} is neither JSON Lines nor CoNLL (a word and its IOB tag on each line), "
            'nor a sheet with the column "labelled query".'
        )
    for filled, rows in groupby(_token_rows(lines), key=lambda row: bool(row[1])):
        if not filled:
            continue
        query, inside = "", None
        slots: list[LabelledSlot] = []
        for number, cells in rows:
            if len(cells) < 2 or not _TAG.fullmatch(cells[at]):
                raise UserError(
                    f"{file}, line {number}, needs a word and a tag such as O, B-brand or I-brand."
                )
            start = len(query) + bool(query)
            query = f"{query} {cells[0 if at else -1]}".lstrip()
            mark, _, name = cells[at].partition("-")
            if mark in "IEL" and name == inside:
                start = slots.pop().start
            if name:
                slots.append(LabelledSlot(name, start, len(query)))
            inside = name if mark in "BI" else None
        yield LabelledQuery(query, tuple(slots), frozenset(slot.slot for slot in slots), frozenset())
