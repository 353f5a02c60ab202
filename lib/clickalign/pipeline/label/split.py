"""Which queries are held out."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickalign.pipeline.align.arrays import Flags

# With a smaller share of natural-language-like queries, keyword queries are held out too.
FEWEST_NATURAL = 0.2


class Split(NamedTuple):
    """Holds out the queries first seen `after` a day or, without one, those whose `lot` is below `share`."""

    share: float
    after: date | None
    any_style: bool

    @staticmethod
    def of(share: float, labelled: pa.Table, natural: Flags, keywords: bool) -> "Split":
        """From a sample of the queries that have a slot. `keywords` says that models learn from those too."""
        any_style = keywords and bool(natural.sum() < FEWEST_NATURAL * len(natural))
        dates = labelled["first_seen"].filter(natural | any_style).to_pylist()
        return Split(share, _last_training_day(share, dates), any_style)

    def holds_out(self, queries: pa.Table, natural: Flags) -> Flags:
        if self.after is None:
            drawn = pc.less(queries["lot"], self.share)
        else:
            drawn = pc.greater(queries["first_seen"], self.after).fill_null(False)
        return np.asarray(drawn) & (natural | self.any_style)


def _last_training_day(share: float, dates: Sequence[date | None]) -> date | None:
    known = sorted(filter(None, dates))
    if not share or not known or len(known) < len(dates) / 2:
        return None
    cut = known[int(len(known) * (1 - share))]
    # Where most queries first appear on one day, no date gives a fair split.
    return cut if sum(day > cut for day in known) >= share * len(known) / 2 else None
