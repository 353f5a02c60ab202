"""Which queries are held out."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from itertools import accumulate

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from clickalign.config.settings import LabelSettings
from clickalign.pipeline.split import drawn_for_holding_out

# With a smaller share of natural-language-like queries, the split by date holds out keyword queries too.
FEWEST_NATURAL = 0.2


def held_out(queries: DataFrame, settings: LabelSettings, seed: int) -> tuple[Column, str]:
    """Whether a query is held out, and the rule in words."""
    drawn = drawn_for_holding_out(settings.held_out, seed)
    if settings.split == "hash":
        return drawn, "hash"
    counts = queries.where(F.size("matches") > 0).groupBy("natural", "first_seen").count().collect()
    spoken = sum(count for natural, _, count in counts if natural)
    any_style = settings.keyword_weight > 0 and spoken < FEWEST_NATURAL * sum(row[2] for row in counts)
    days: Counter[date | None] = Counter()
    for natural, day, count in counts:
        days[day] += count if natural or any_style else 0
    eligible = F.col("natural") | F.lit(any_style)
    if last := last_training_day(days, settings.held_out):
        return eligible & F.coalesce(F.col("first_seen") > last, F.lit(False)), f"date, after {last}"
    return eligible & drawn, "hash"


def last_training_day(queries: Mapping[date | None, int], share: float) -> date | None:
    """The day after which a `share` of the queries were first seen. None if no day splits them fairly."""
    days = sorted(filter(None, queries))
    dated = sum(queries[day] for day in days)
    if not share or not dated or dated < sum(queries.values()) / 2:
        return None
    so_far = zip(days, accumulate(queries[day] for day in days), strict=True)
    last, before = next((day, count) for day, count in so_far if count > dated * (1 - share))
    return last if dated - before >= share * dated / 2 else None
