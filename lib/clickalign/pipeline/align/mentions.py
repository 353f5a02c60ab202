"""The lexicon's names in each query, and the catalog's values that they may stand for."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from clickalign.model.lexicon import Form
from clickalign.model.matcher import EXACT, ClickMatcher
from clickalign.model.memo import Memo
from clickalign.pipeline.spark.batches import map_rows, with_columns
from clickalign.text.tokens import clitics_of

_MENTION = pa.struct({"first": pa.int32(), "last": pa.int32(), "key": pa.int32(), "score": pa.float32()})
_MEANING = pa.schema(
    {"key": pa.int32()}
    | dict.fromkeys(["relation", "known_as", "name"], pa.string())
    | dict.fromkeys(["shortened", "plain"], pa.bool_())
)
# A surname that more values share stands for the likeliest of them.
MEANINGS_PER_KEY = 5_000


def with_mentions(pairs: DataFrame, matcher: Broadcast[ClickMatcher], min_score: float) -> DataFrame:
    """Adds `mentions`, the best first: the words from `first` up to `last` spell the lexicon's `key`.

    A query with no `entity` can confirm no misspelled name, so only its exact ones are looked for.
    """

    def find(row: tuple[str, str, bool]) -> tuple[Any]:
        query, text, reached = row
        mentions = matcher.value.ranked(text.split(" "), min_score if reached else EXACT)
        # The s of "men's" is no size.
        if clitics := clitics_of(query):
            mentions = [m for m in mentions if m[1] - m[0] > 1 or m[0] not in clitics]
        return (mentions,)

    # A join leaves a query's pairs side by side, so each query is matched once.
    latest = Memo(find, most=1)
    return with_columns(
        pairs,
        lambda query, text, entity: latest[query, text, entity is not None],
        ["query", "text", "entity"],
        pa.schema({"mentions": pa.list_(_MENTION)}),
    )


def meanings_of(mentioned: DataFrame, matcher: Broadcast[ClickMatcher]) -> DataFrame:
    """Each mentioned key with each value that it is a `name` of.

    `known_as` is the value's entity, or the name of a literal. A `plain` name has only stop words and the like.
    """

    def meanings(row: dict[str, Any]) -> Iterator[dict[str, Any]]:
        lexicon, key = matcher.value.lexicon, row["key"]
        first = lexicon.arrays["first_meaning"].item(key)
        for number, meaning in enumerate(lexicon.meanings(key, MEANINGS_PER_KEY), first):
            name = lexicon.strings.restore_key(lexicon.arrays["spelling"].item(number))
            yield {
                "key": key,
                "relation": meaning.relation,
                "known_as": lexicon.entity(meaning.value) or lexicon.name(meaning.value),
                "name": name,
                "shortened": meaning.form in (Form.SURNAME, Form.PART),
                "plain": matcher.value.plain_words.issuperset(name.split(" ")),
            }

    return map_rows(mentioned.select(F.explode("mentions.key").alias("key")).distinct(), meanings, _MEANING)
