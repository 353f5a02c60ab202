from datetime import date

import numpy as np
import pyarrow as pa
import pytest

from clickalign.pipeline.label.roles import Choices, RoleModel
from clickalign.pipeline.label.split import Split

AUTHOR, EDITOR = BOTH = (0, 1)


def choices(*rows):
    """Each row is (options, contexts)."""
    choice, role = np.array(
        [(number, role) for number, (options, _) in enumerate(rows) for role in options]
    ).T
    return Choices(choice, role, pa.array([contexts.split() for _, contexts in rows]))


def test_the_pattern_decides_between_roles_that_one_entity_shares():
    unclear = [(BOTH, "who wrote"), (BOTH, "who edited")]
    roles = RoleModel(choices(*[([AUTHOR], "who wrote")] * 5, *[([EDITOR], "who edited")] * 3, *unclear * 10))
    assert roles.choose(choices(*unclear)).tolist() == [AUTHOR, EDITOR]
    assert roles.choose(choices((BOTH, "unseen")), np.array([0, 0.9])).tolist() == [EDITOR]


def held_out(queries, natural, keywords=True):
    table, natural = pa.table(queries), np.array(natural)
    return np.flatnonzero(Split.of(0.25, table, natural, keywords).holds_out(table, natural)).tolist()


def test_a_dated_log_holds_out_its_newest_queries():
    days = [date(2024, 1, day) for day in range(1, 21)]
    assert held_out({"first_seen": [*days, None], "lot": [0.0] * 21}, [True] * 21) == [16, 17, 18, 19]


def test_a_log_of_one_day_is_split_by_hash():
    assert held_out({"first_seen": [date(2024, 1, 1)] * 2, "lot": [0.3, 0.1]}, [True] * 2) == [1]


@pytest.mark.parametrize(("natural", "keywords", "count"), [(1, True, 10), (1, False, 1), (5, True, 5)])
def test_keyword_queries_are_held_out_only_where_models_learn_from_little_else(natural, keywords, count):
    queries = {"first_seen": pa.nulls(10, pa.date32()), "lot": [0.0] * 10}
    assert len(held_out(queries, np.arange(10) < natural, keywords)) == count
