"""What a run learned from clicks about a query's words."""

import pyarrow.compute as pc

from clickalign.inspect.finished import FinishedRun, Row
from clickalign.model.reading import Reading

LONGEST_PHRASE = 6


def learned_for(reading: Reading, run: FinishedRun) -> list[Row]:
    """The names, synonyms and spellings among its words, as typed or as mended."""
    phrases = {
        " ".join(words[first : first + size])
        for words in (reading.typed, reading.words)
        for first in range(len(words))
        for size in range(1, LONGEST_PHRASE + 1)
    }
    if not phrases or not run.has("learn", "learned"):
        return []
    return list(run.rows("learn", "learned", pc.field("text").isin(list(phrases))))
