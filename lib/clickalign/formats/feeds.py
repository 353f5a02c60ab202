"""Product feeds in RSS or Atom, such as Google Merchant's. An item is a record, and its elements are columns."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from clickalign.errors import UserError
from clickalign.formats.files import Share
from clickalign.formats.packed import opened
from clickalign.formats.records import Record
from clickalign.storage import Location

BYTES_IN_ITEM = 1_000


def read_feed(file: Location, share: Share) -> Iterator[list[Record]]:
    items, size, number = _items(file), max(share.block_bytes // BYTES_IN_ITEM, 1), 0
    while batch := list(islice(items, size)):
        if share.holds(number):
            yield batch
        number += 1


def _items(file: Location) -> Iterator[Record]:
    from lxml import etree

    with opened(file) as stream:
        try:
            for _, item in etree.iterparse(stream, tag=("{*}item", "{*}entry"), resolve_entities="internal"):
                if isinstance(fields := _content(item), dict):
                    yield f"line {item.sourceline}", fields
                item.clear()
        except etree.XMLSyntaxError as error:
            raise UserError(f"{file} is not valid XML: {error.msg}. Export it again.") from None


def _content(element: Any) -> dict[str, list[Any]] | str | None:
    """An element's children by their names, less the prefix, or else its text. Atom's links are attributes."""
    fields: dict[str, list[Any]] = {}
    for child in element.iterchildren("{*}*"):
        fields.setdefault(child.tag.rpartition("}")[2], []).append(_content(child))
    if "attribute_name" in fields:
        return {str(fields["attribute_name"][0]): fields.get("attribute_value", [])}
    link = element.get("href") if element.get("rel", "alternate") == "alternate" else None
    return fields or link or "".join(element.itertext()).strip() or None
