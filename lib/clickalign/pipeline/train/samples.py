"""The capped samples that reach the driver, and examples as stored rows."""

from collections.abc import Sequence

import polars as pl
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from clickalign.model.example import MINED, Example, Slot
from clickalign.pipeline.spark.batches import collect_rows, lot
from clickalign.pipeline.train.title_words import Title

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


def collect_examples(
    frame: DataFrame, asked: Column, weight: Column, origin: Column | str = MINED
) -> list[Example]:
    """In the order of their text."""
    return from_rows(collect_rows(as_stored(frame, asked, weight, origin)).sort("text"))


def as_stored(frame: DataFrame, asked: Column, weight: Column, origin: Column | str) -> DataFrame:
    """`asked` is the implicit relation, or null where it is not known."""
    slots = F.transform("slots", lambda slot: F.struct(*[slot[name].alias(name) for name in _SLOT.names]))
    implicit = F.when(asked.isNotNull(), F.array(asked.cast("string")))
    return frame.select("text", slots, implicit, F.lit(origin), weight.cast("double")).toDF(*STORED.names)


def stratified(queries: DataFrame, size: int, seed: int) -> DataFrame:
    """One query of each pattern, then a second of each, and so on, so that rare wordings survive the cap."""
    turns = queries.withColumn(
        "turn", F.row_number().over(Window.partitionBy("pattern").orderBy(lot(seed), "text"))
    )
    return turns.orderBy("turn", lot(seed), "text").limit(size)


def collect_titles(entities: DataFrame, properties: DataFrame, center: str, size: int) -> list[Title]:
    """Some central entities' display names, each with the entity's own values."""
    titles = entities.where("central").select(F.col("entity").alias("center"), F.col("name").alias("title"))
    drawn = titles.orderBy(F.xxhash64("center"), "center").limit(size)
    values = properties.where(F.col("relation") != center).join(F.broadcast(drawn), "center", "inner")
    rows = values.groupBy("center", "title").agg(F.collect_list(F.array("relation", "name")).alias("values"))
    return [
        Title(title, sorted((relation, name) for relation, name in pairs if name))
        for _, title, pairs in collect_rows(rows).sort("center").iter_rows()
    ]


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
