from datetime import date

import pytest

from clickalign.config.settings import LabelSettings
from clickalign.pipeline.label.roles import RoleModel
from clickalign.pipeline.label.split import held_out, last_training_day

BOTH = ["author", "editor"]
DAYS = [date(2024, 1, day) for day in range(1, 21)]


def test_the_words_decide_between_roles_that_one_entity_shares():
    counts = [("wrote", "author", 5), ("edited", "editor", 3), ("who", "author", 5), ("who", "editor", 3)]
    counts += [("wrote", "author|editor", 10), ("edited", "author|editor", 10), ("who", "author|editor", 20)]
    roles = RoleModel(counts)
    assert [roles.choose(BOTH, ["who", verb], {}) for verb in ("wrote", "edited")] == BOTH
    assert roles.choose(BOTH, ["unseen"], {"editor": 0.9}) == "editor"
    assert RoleModel([]).choose(BOTH, ["unseen"], {}) == "author"


def test_a_dated_log_is_cut_before_its_newest_queries():
    assert last_training_day(dict.fromkeys([*DAYS, None], 1), 0.25) == date(2024, 1, 16)


@pytest.mark.parametrize("queries", [{DAYS[0]: 9}, {None: 30, DAYS[0]: 9, DAYS[1]: 1}, {}])
def test_a_log_of_one_day_or_with_few_dates_has_no_cut(queries):
    assert last_training_day(queries, 0.25) is None


@pytest.mark.parametrize(("natural", "keyword_weight", "count"), [(2, 1, 4), (2, 0, 0), (10, 1, 2)])
def test_a_split_by_date_takes_keyword_queries_only_where_models_learn_from_little_else(
    spark, natural, keyword_weight, count
):
    queries = spark.range(20, numPartitions=1).selectExpr(
        "string(id) text",
        "array(1) matches",
        f"id < {natural} natural",
        "date_add('2024-01-01', int(id)) first_seen",
    )
    settings = LabelSettings(split="date", held_out=0.25, keyword_weight=keyword_weight)
    chosen, rule = held_out(queries, settings, seed=0)
    assert rule == "hash" or queries.where(chosen).count() == count
    assert rule.startswith("date") == bool(count)
