"""Each query's labels: its slots, what it asks for, and why it is left out of a dataset."""

from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clickalign.model.example import Slot, delexicalised, tags_of
from clickalign.model.lexicon import Lexicon
from clickalign.model.memo import Memo
from clickalign.pipeline.align.matches import CLICK
from clickalign.pipeline.label.roles import RoleModel
from clickalign.pipeline.label.wording import asked_contexts, slot_contexts
from clickalign.pipeline.spark.batches import with_columns
from clickalign.text.tokens import offsets_of

NO_ENTITY = "no click reached an entity"
_SLOT = pa.struct(
    {"slot": pa.string()}
    | dict.fromkeys(["start", "end", "first", "last"], pa.int32())
    | {"name": pa.string(), "value": pa.string(), "score": pa.float32()}
)
_LABELS = pa.schema(
    {"slots": pa.list_(_SLOT), "pattern": pa.string(), "tags": pa.list_(pa.string()), "relation": pa.string()}
)


class Labeller:
    """Labels one query."""

    def __init__(self, slot_roles: RoleModel, asked_roles: RoleModel, lexicon: Lexicon) -> None:
        self.slot_roles, self.asked_roles, self.shares = slot_roles, asked_roles, Memo(lexicon.shares)

    def label(
        self,
        query: str,
        text: str,
        matches: list[dict[str, Any]],
        roles: str | None,
        contexts: list[str] | None,
    ) -> tuple[list[tuple[Any, ...]], str, list[str], str | None]:
        """The slots, the pattern, the IOB tags, and which of the `roles` the query asks for."""
        words, offsets = text.split(" "), offsets_of(query) if matches else []
        slots, spans = [], []
        for match in matches:
            first, last, options = match["first"], match["last"], match["relation"].split("|")
            role = options[0]
            if len(options) > 1:
                role = self.slot_roles.choose(options, match["contexts"], self.shares[match["key"]])
            start, end, value = offsets[first][0], offsets[last - 1][1], match["values"][options.index(role)]
            slots.append((role, start, end, first, last, match["name"], value, match["score"]))
            spans.append(Slot(first, last, role))
        asked = self.asked_roles.choose(roles.split("|"), contexts, {}) if roles and contexts else roles
        return slots, " ".join(delexicalised(words, spans)), tags_of(len(words), spans), asked


def label_queries(queries: DataFrame, labeller: Labeller, keywords: bool) -> DataFrame:
    """The `queries` dataset. Without `keywords`, only spoken-style queries reach the relations' datasets."""

    def with_contexts(match: Column) -> Column:
        contexts = F.when(match["relation"].contains("|"), slot_contexts(match))
        return match.dropFields("roles", "own", "central").withField("contexts", contexts)

    no_slot = F.when(F.col("entity").isNull(), NO_ENTITY).when(
        F.size("matches") == 0, "names nothing related to the entity"
    )
    unwanted = no_slot.when(~(F.col("natural") | F.lit(keywords)), "not spoken-style")
    reasons = {
        "not_in_explicit": unwanted,
        "not_in_implicit": unwanted.when(F.col("asked").isNull(), "names the clicked entity"),
        "not_in_slots": no_slot.when(F.col("partial"), "half-matched name"),
    }
    logged, flags = ["query", "text", "clicks", *CLICK], ["natural", "grammatical", "held_out", *reasons]
    undecided = queries.withColumns(reasons).select(
        *logged,
        *flags,
        "asked",
        "asked.roles",
        F.transform("matches", with_contexts).alias("matches"),
        F.when(F.col("asked.roles").contains("|"), asked_contexts()).alias("contexts"),
    )
    shared = queries.sparkSession.sparkContext.broadcast(labeller)
    inputs = ["query", "text", "matches", "roles", "contexts"]
    labelled = with_columns(undecided, lambda *row: shared.value.label(*row), inputs, _LABELS)
    asked = F.when(F.col("asked").isNotNull(), F.struct("relation", *[f"asked.{name}" for name in CLICK]))
    return labelled.select(*logged, "slots", "pattern", asked.alias("asked"), *flags, "tags")
