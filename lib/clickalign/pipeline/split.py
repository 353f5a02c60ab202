"""The draw of the queries that are held out."""

from pyspark.sql import Column
from pyspark.sql import functions as F

_DRAWS = 10**6
_STEM_LETTERS = 4


def drawn_for_holding_out(share: float, seed: int) -> Column:
    """By a hash of the `text` column, so a query stays on its side from day to day.

    Rewordings in word order or ending fall on the same side, since one would give the other away.
    """
    stems = F.sort_array(F.regexp_extract_all("text", F.lit(f"([^ ]{{1,{_STEM_LETTERS}}})[^ ]*"), 1))
    return F.pmod(F.xxhash64(stems, F.lit(seed)), F.lit(_DRAWS)) < share * _DRAWS
