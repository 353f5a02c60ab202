"""What the words around a query's matches say: its style, and the contexts that decide a role."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clickalign.text.speech import Speech

SHORTEST_SENTENCE = 4


def with_wording(queries: DataFrame, speech: Speech) -> DataFrame:
    """Adds the `words`, and whether the query is `natural` and `grammatical`.

    A whole sentence opens as a question or a request does, and has a verb outside its slots.
    """

    def outside_has(wanted: frozenset[str]) -> Column:
        return F.exists("outside", lambda word: word.isin(sorted(wanted)))

    opening = F.col("words")[0]
    opened = opening.isin(sorted(speech.openers)) & ~F.array_contains("matches.first", 0)
    verb = opening.isin(sorted(speech.cues)) | outside_has(speech.verbs)
    return (
        queries.withColumn("words", F.split("text", " "))
        .withColumn("natural", outside_has(speech.stop_words | speech.cues))
        .withColumn("grammatical", F.col("natural") & opened & verb & (F.size("words") >= SHORTEST_SENTENCE))
    )


def slot_contexts(match: Column) -> Column:
    """The word before a match, the two before it, and the one after."""

    def word(position: Column, beyond: str) -> Column:
        return F.coalesce(F.get("words", position), F.lit(beyond))

    before, earlier = (word(match["first"] - back, "^") for back in (1, 2))
    sides = [("<", before), ("<", earlier, before), (">", word(match["last"], "$"))]
    return F.array(*[F.concat_ws(" ", F.lit(side), *words) for side, *words in sides])


def asked_contexts() -> Column:
    """The words outside the matches, one by one and as a whole."""
    return F.concat("outside", F.array(F.concat_ws(" ", F.lit("="), "outside")))
