"""Where a stop word is a value: the M of "size m" and the On of "on running shoes", but not that of "on sale"."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from scipy.special import bdtrc

from clickalign.pipeline.align.lists import hashed

FEWEST_CONFIRMED = 3
LEAST_CONFIRMED_SHARE = 0.5
SIGNIFICANCE = 0.01


def confirmed_contexts(terms: DataFrame, pairs: DataFrame, values: DataFrame) -> list[tuple[int, str]]:
    """Each key of these `values` with each neighbouring word beside which clicks confirm it beyond chance."""
    having = values.select(F.col("center_id").alias("entity_id"), "term", F.lit(True).alias("has")).distinct()
    typed = terms.join(having, "term", "left_semi").join(having, ["entity_id", "term"], "left")
    counts = (
        typed.withColumn("context", F.explode(_contexts()))
        .groupBy("term", "context")
        .agg(F.count("has").alias("confirmed"), F.count("*").alias("typed"))
    )
    enough = F.greatest(F.lit(FEWEST_CONFIRMED), LEAST_CONFIRMED_SHARE * F.col("typed"))
    if not (mostly := counts.where(F.col("confirmed") >= enough).collect()):
        return []
    total = pairs.count()
    clicked = pairs.select(hashed("entity")).join(having, "entity_id", "inner").groupBy("term").count()
    chance = {term: count / total for term, count in clicked.collect()}
    return sorted(
        (term, context)
        for term, context, confirmed, count in mostly
        if bdtrc(confirmed - 1, count, chance[term]) < SIGNIFICANCE
    )


def in_contexts(terms: DataFrame, confirmed: list[tuple[int, str]]) -> DataFrame:
    """Leaves out the mentions of those keys in any other context."""
    if not confirmed:
        return terms
    allowed = F.exists(_contexts(), lambda context: context.isin([context for _, context in confirmed]))
    return terms.where(~F.col("term").isin([term for term, _ in confirmed]) | allowed)


def _contexts() -> Column:
    """The term with the word before it, and with the word after."""
    words = F.split("text", " ")
    sides = {"after": F.col("mention.first") - 1, "before": F.col("mention.last")}
    return F.array(*[F.concat_ws(" ", "term", F.lit(side), F.get(words, at)) for side, at in sides.items()])
