"""Relevance judgments in JSON Lines: a query, and the ids of the results that are right for it."""

import re
from collections.abc import Iterator

from clickalign.errors import UserError
from clickalign.formats.files import Share, format_by_name, head
from clickalign.formats.records import read_records
from clickalign.storage import Location


def is_judged(file: Location) -> bool:
    return format_by_name(file) == "json" and bool(re.search(r'"relevant"\s*:\s*\[', head(file, "utf-8")))


def read_judged(file: Location) -> Iterator[tuple[str, list[str]]]:
    """A query with no relevant result is passed over."""
    for place, record in (placed for batch in read_records(file, "utf-8", Share()) for placed in batch):
        match record:
            case {"query": str(query), "relevant": list(relevant)}:
                if relevant:
                    yield query, list(map(str, relevant))
            case _:
                raise UserError(f'{file}, {place}, is not like {{"query": "...", "relevant": ["id"]}}.')
