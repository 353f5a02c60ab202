"""Choosing the queries that a person labels, and filling them in with the model's parses."""

import math
import random
from collections import Counter
from collections.abc import Sequence

from clickalign.formats.sheets import marked
from clickalign.inspect.evaluate.queries import Queries
from clickalign.inspect.evaluate.understanding import Understanding
from clickalign.model.parser import Parse, Parser

# More queries with the same unknown words teach little more.
MAX_WITH_SAME_GAP = 2


def like_traffic(pool: Sequence[str], queries: Queries, size: int, seed: int) -> list[str]:
    """A draw without replacement, in which a query's chance follows its searches (Efraimidis and Spirakis)."""
    draw = random.Random(seed)
    return sorted(sorted(pool), key=lambda query: draw.expovariate(queries.weight(query)))[:size]


def most_doubtful(pool: Sequence[str], queries: Queries, size: int, parser: Parser) -> list[str]:
    """Often searched queries that the model is unsure of, with few that share their unknown words."""
    understanding, doubts, gaps = Understanding(parser), {}, {}
    for query in pool:
        parse = parser.parse(query)
        words = understanding.words(parse)
        gaps[query] = frozenset(word for word, understood in words if not understood) or frozenset([query])
        sure = sum(understood for _, understood in words) / (len(words) or 1)
        sure *= min(
            (slot["score"] or 0 for slot in parse["slots"] if slot["slot"] not in understanding.unlinkable),
            default=1,
        )
        doubts[query] = 1 - sure * max(parse["implicit"].values(), default=1)
    chosen, seen = [], Counter[str]()
    for query in sorted(
        pool, key=lambda query: (-doubts[query] * math.log1p(queries.searches[query]), query)
    ):
        if any(seen[word] < MAX_WITH_SAME_GAP for word in gaps[query]):
            chosen.append(query)
            seen.update(gaps[query])
    return chosen[:size]


def filled_in(parse: Parse, searches: int) -> tuple[str, str, int]:
    return marked(parse["query"], parse["slots"]), ", ".join(parse["implicit"]), searches
