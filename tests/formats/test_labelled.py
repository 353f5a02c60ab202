import pytest

from clickalign.errors import UserError
from clickalign.formats.labelled import LabelledQuery, LabelledSlot, read_labelled, read_sentences

SLOTS = (LabelledSlot("color", 0, 3), LabelledSlot("brand", 4, 15))
EXPECTED = [LabelledQuery("red new balance 007", SLOTS, frozenset({"color", "brand"}), frozenset())]
RECORD = {"query": "red new balance 007", "slots": [vars(slot) for slot in SLOTS]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", [RECORD]),
        ("a.conll", "-DOCSTART- O\n\nred\tB-color\r\nnew\tB-brand\r\nbalance\tI-brand\r\n007\tO\r\n\r\n"),
        ("tag-first.bio", "B-color red\nB-brand new\nI-brand balance\nO 007\n"),
        ("bioes.txt", "red JJ S-color\nnew JJ B-brand\nbalance NN E-brand\n007 CD O"),
    ],
)
def test_json_lines_and_conll_read_alike(write, name, content):
    assert read_labelled([write(name, content)]) == EXPECTED
    assert read_sentences([write(name, content)]) == [RECORD["query"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", [RECORD, RECORD | {"query": "red"}], "line 2: slot brand at 4-15 lies outside the query"),
        ("a.jsonl", [{"query": "red"}], 'line 1: there is no "slots"'),
        ("a.jsonl", [{"query": "a", "slots": [{"slot": "b", "start": None, "end": 1}]}], "whole numbers"),
        ("a.conll", "red B-color\nnew O\nbalance\n", "line 3, needs a word and a tag"),
        ("a.txt", "red shoes\n", "neither JSON Lines nor CoNLL"),
    ],
)
def test_one_fault_stops_the_reading(write, name, content, message):
    with pytest.raises(UserError, match=message):
        read_labelled([write(name, content)])
