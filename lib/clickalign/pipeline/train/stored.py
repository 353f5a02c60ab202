"""Examples as the rows of a table."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clickalign.model.example import MINED, Example, Slot

_SLOT = pa.struct([("first", pa.int32()), ("last", pa.int32()), ("slot", pa.string())])
STORED = pa.schema(
    [
        ("text", pa.string()),
        ("slots", pa.list_(_SLOT)),
        ("implicit", pa.list_(pa.string())),
        ("origin", pa.string()),
        ("weight", pa.float64()),
    ]
)


def as_stored(queries: DataFrame, asked: Column, weight: Column, origin: Column | str) -> DataFrame:
    """`asked` is the implicit relation, or null where it is not known."""
    slots = F.transform("slots", lambda slot: F.struct(*[slot[name].alias(name) for name in _SLOT.names]))
    implicit = F.when(asked.isNotNull(), F.array(asked.cast("string")))
    return queries.select("text", slots, implicit, F.lit(origin), weight.cast("double")).toDF(*STORED.names)


def collect_examples(
    queries: DataFrame, asked: Column, weight: Column, origin: Column | str = MINED
) -> list[Example]:
    """In the order of their text."""
    return from_table(as_stored(queries, asked, weight, origin).toArrow().sort_by("text"))


def from_row(row: dict[str, Any]) -> Example:
    slots = [Slot(*slot.values()) for slot in row["slots"]]
    return Example(row["text"].split(" "), slots, row["implicit"], row["origin"], row["weight"])


def to_row(example: Example) -> dict[str, Any]:
    words, slots, *rest = example
    return dict(zip(STORED.names, [" ".join(words), list(map(tuple, slots)), *rest], strict=True))


def from_table(table: pa.Table) -> list[Example]:
    return list(map(from_row, table.to_pylist()))


def to_table(examples: Sequence[Example]) -> pa.Table:
    return pa.Table.from_pylist(list(map(to_row, examples)), STORED)
