"""The capped samples that reach the driver, and examples as stored rows."""

from collections.abc import Sequence

import polars as pl
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.model.example import Example, Slot
from clickalign.pipeline.spark.batches import collect_rows, lot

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


def collect_examples(frame: DataFrame, asked: Column, weight: Column, origin: str = "mined") -> list[Example]:
    """In the order of their text. `asked` is the implicit relation, or null where it is not known."""
    slots = F.transform("slots", lambda slot: F.struct(*[slot[name].alias(name) for name in _SLOT.names]))
    implicit = F.when(asked.isNotNull(), F.array(asked.cast("string")))
    stored = frame.select("text", slots, implicit, F.lit(origin), weight.cast("double")).toDF(*STORED.names)
    return from_rows(collect_rows(stored).sort("text"))


def stratified(queries: DataFrame, size: int, seed: int) -> DataFrame:
    """One query of each pattern, then a second of each, and so on, so that rare wordings survive the cap."""
    turns = queries.withColumn(
        "turn", F.row_number().over(Window.partitionBy("pattern").orderBy(lot(seed), "text"))
    )
    return turns.orderBy("turn", lot(seed), "text").limit(size)


def from_rows(rows: pl.DataFrame) -> list[Example]:
    return [
        Example(text.split(" "), [Slot(*slot.values()) for slot in slots], implicit, origin, weight)
        for text, slots, implicit, origin, weight in rows.iter_rows()
    ]


def to_table(examples: Sequence[Example]) -> pa.Table:
    rows = [
        (" ".join(e.words), [tuple(s) for s in e.slots], e.implicit, e.origin, e.weight) for e in examples
    ]
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(STORED)))
