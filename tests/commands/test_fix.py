import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from clickalign import Parser
from clickalign.cli import main
from clickalign.errors import UserError
from clickalign.model.stamp import stamp_of

OLDER_TITANIC = "https://movies.example/film/titanic-1953"


@pytest.fixture
def model(demo_run, tmp_path):
    return shutil.copytree(demo_run / "model", tmp_path / "model")


def fix(model, *arguments):
    main(["fix", "--model", str(model), *arguments])


def values(model, query):
    return [
        (slot["slot"], slot["entity"] or slot["value"]) for slot in Parser.load(model).parse(query)["slots"]
    ]


def test_an_alias_holds_until_it_is_removed(model):
    before, stamp = values(model, "who directed the boat one"), stamp_of(model)
    fix(model, "alias", "the boat one", OLDER_TITANIC)
    assert values(model, "who directed the boat one") == [("movie", OLDER_TITANIC)] != before
    assert stamp_of(model) != stamp
    fix(model, "remove", "The Boat One")
    assert values(model, "who directed the boat one") == before


def test_refused_words_are_no_slot_and_no_misspelling_links_to_them(model):
    fix(model, "never", "inception")
    assert values(model, "who wrote inception") == []
    assert not any(value for _, value in values(model, "who wrote incepton"))


def test_a_pin_goes_with_the_parser_to_executors(model):
    fix(model, "pin", "titanic again", "--slot", "titanic", "movie", OLDER_TITANIC, "--asks", "director")
    parse = pickle.loads(pickle.dumps(Parser.load(model))).parse("Titanic, again!")
    assert [(slot["text"], slot["entity"]) for slot in parse["slots"]] == [("Titanic", OLDER_TITANIC)]
    assert (parse["explicit"], parse["implicit"]) == ({"movie": 1}, {"director": 1})


def test_the_newer_fix_of_the_same_words_replaces_the_older(model, capsys):
    fix(model, "never", "shark film")
    fix(model, "alias", "shark film", "jaws")
    capsys.readouterr()
    fix(model, "list")
    assert capsys.readouterr().out == 'alias  "shark film" = "jaws"\n'


def test_the_list_marks_a_value_that_has_left_the_catalog(model, capsys):
    (model / "fixes.json").write_text(json.dumps({"aliases": [{"text": "old one", "value": "Zzyzx Road"}]}))
    fix(model, "list")
    assert "The catalog has no value" in capsys.readouterr().out


def test_fixes_made_at_once_are_all_kept(model):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda word: fix(model, "never", word), "wxyz"))
    assert sorted(Parser.load(model).fixes.never_match) == list("wxyz")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["alias", "x", "Inceptoin"], 'no value with the name or id "Inceptoin". It has "Inception"'),
        (["alias", "x", "Jaws", "--slot", "colour"], 'no relation "colour"'),
        (["never", "?!"], "needs printable words"),
        (["pin", "jaws", "--slot", "avatar", "movie"], 'lacks the words "avatar"'),
        (["pin", "jaws", "--slot", "jaws"], "WORDS RELATION"),
        (["remove", "jaws"], "has no fix"),
    ],
)
def test_a_wrong_fix_changes_nothing(model, arguments, message):
    with pytest.raises(SystemExit, match=message):
        fix(model, *arguments)
    assert not (model / "fixes.json").exists()


@pytest.mark.parametrize(
    "content", ["{", "[]", '{"alias": []}', '{"never_match": [1]}', '{"pins": [{}]}', '{"format": 9}']
)
def test_a_faulty_file_is_named(model, content):
    (model / "fixes.json").write_text(content)
    with pytest.raises(UserError, match=r"fixes\.json cannot be read"):
        Parser.load(model)
