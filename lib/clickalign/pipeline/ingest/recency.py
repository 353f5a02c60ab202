"""How old a click is. Age goes by the log's newest day, so that no result depends on the clock."""

from collections.abc import Mapping
from datetime import date, timedelta
from itertools import pairwise

from pyspark.sql import Column
from pyspark.sql import functions as F

PARTS_OF_A_CLICK = 1_000
"""Whole numbers add up the same in any order. No click fades below one part."""
FIRST_DAY = date(1900, 1, 1)
"""The readers take no earlier date."""
# A few rows with a wrong clock, days after the rest, must not age the whole log. They still count.
STRAY_GAP, STRAY_SHARE = timedelta(days=2), 0.01


def newest_day(rows: Mapping[date, int]) -> date | None:
    """The last of the days, which have this many rows each.

    >>> str(newest_day({date(2025, 3, 1): 900, date(2025, 3, 2): 1, date(2099, 1, 1): 2}))
    '2025-03-02'
    """
    days, later, total = sorted(rows, reverse=True), 0, sum(rows.values())
    newest = max(days, default=None)
    for day, before in pairwise(days):
        later += rows[day]
        if later > STRAY_SHARE * total:
            break
        if day - before > STRAY_GAP:
            newest = before
    return newest


def window_start(newest: date | None, window_days: int | None) -> date:
    if not (newest and window_days):
        return FIRST_DAY
    return newest - timedelta(days=min(window_days - 1, (newest - FIRST_DAY).days))


def faded_parts(newest: date | None, half_life_days: float | None) -> Column:
    """A row's `clicks`, halved for each half-life of its age. One with no date does not fade."""
    parts = F.lit(PARTS_OF_A_CLICK)
    if newest and half_life_days:
        age = F.greatest(F.datediff(F.lit(newest), "date"), F.lit(0))
        parts = F.ceil(PARTS_OF_A_CLICK * F.pow(0.5, age / half_life_days))
    return F.col("clicks") * F.greatest(parts, F.lit(1))
