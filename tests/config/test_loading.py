import pytest

from clickalign.config.loading import load_config, parse_overrides
from clickalign.errors import UserError

CONFIG = """\
graph: {path: graph.nt}
clicks: {path: clicks.tsv}
domain:
  center: {name: book, type: s:Book}
  relations: {author: {path: s:author}}
  never_match: [no, 007, on]
"""


@pytest.fixture
def load(tmp_path):
    def load(*assignments, text=CONFIG):
        (tmp_path / "config.yaml").write_text(text)
        return load_config(tmp_path / "config.yaml", parse_overrides(assignments))

    return load


def test_paths_are_beside_the_config_and_words_stay_words(load, tmp_path):
    assert load().graph[0].path == [str(tmp_path / "graph.nt")]
    assert load().domain.never_match == ["no", "007", "on"]


def test_an_override_beats_the_recipe_which_beats_the_default(load):
    config = load("recipe=pasupat2015", "classifier.method=explicit")
    assert (config.classifier.method, config.label.keyword_weight) == ("explicit", 0)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("tagger.dropuot=0", 'unknown key "tagger.dropuot" .did you mean "dropout"'),
        ("label.keyword_weight=2", "label.keyword_weight: .* less than or equal to 1"),
        ("recipe=mine", "built-in recipes: default, pasupat2015, tur2012"),
        ("tagger.enabled=false", "needs the tagger"),
        ("domain.relations.author.phrases=[a,b,c,d,e,f]", "at most 5"),
        ("domain.relations.author.phrases=who wrote {novel}", "names no relation: novel"),
        ("seed", "KEY=VALUE"),
    ],
)
def test_a_wrong_setting_is_named(load, assignment, message):
    with pytest.raises(UserError, match=message):
        load(assignment)


def test_a_key_that_is_set_twice_is_refused(load):
    with pytest.raises(UserError, match='"seed" is set twice'):
        load(text=CONFIG + "seed: 1\nseed: 2\n")


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 10))


@pytest.mark.parametrize(
    ("text", "message"),
    [("a: " + "[" * 5_000 + "]" * 5_000, "nested over 30 levels"), (ALIASES, "over 1,000,000 values")],
    ids=["deep", "aliases"],
)
def test_yaml_that_is_deep_or_stands_for_too_much_is_refused(write, text, message):
    with pytest.raises(UserError, match=message):
        load_config(write("config.yaml", text))


def test_one_key_of_a_languages_quantities_leaves_the_others(load):
    usual, changed = (load(*more).language.quantities for more in ([], ["language.quantities.thousands=."]))
    assert usual.units and changed == usual.model_copy(update={"thousands": "."})
