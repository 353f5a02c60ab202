"""The phrasebook and the log's own words, on a domain with no phrases."""

import pytest

from clickalign.config.domain import PLACEHOLDER, Domain, Relation
from clickalign.config.language import Language
from clickalign.config.loading import built_in
from clickalign.model.example import Example, Slot
from clickalign.pipeline.train.logged_words import logged_words
from clickalign.pipeline.train.phrasebook import phrasebook_of
from clickalign.pipeline.train.wordings import cues_of, gather_wordings
from clickalign.text.speech import Speech

BOOK = phrasebook_of("en")
DOMAIN = Domain(
    center={"name": "book", "type": "row"},
    groups={"person": {}},
    relations={name: {"path": name, "group": "person"} for name in ("authors", "engraver")}
    | {"bindery": {"path": "bindery"}},
)
SPEECH = Speech.of(Language(**built_in("languages", "en")), DOMAIN)


@pytest.mark.parametrize(
    ("name", "relation", "kind", "verb"),
    [
        ("authors", {}, "agent", "write"),
        ("cover_illustrator", {}, "agent", "illustrate"),
        ("ghostwriter", {}, "agent", "write"),
        ("by", {"path": "s:readBy"}, "agent", "narrate"),
        ("curator", {"group": "person"}, "agent", "curate"),
        ("reviewed_by", {}, "agent", "review"),
        ("first_published", {"kind": "date"}, "time", "release"),
        ("rating", {"kind": "number"}, "amount", None),
        ("rating", {}, "plain", None),
        ("voltage", {"kind": "number"}, "amount", None),
    ],
)
def test_a_relation_is_recognised_by_its_name_path_and_values(name, relation, kind, verb):
    entry = BOOK.of_relation(name, Relation(**{"path": name} | relation))
    assert (entry.kind, next(iter(entry.verbs), None)) == (kind, verb)


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_entry_has_frames_that_can_be_filled(language):
    book = phrasebook_of(language)
    known = {"", "c", "noun", "nouns", "thing", "things", "make", *book.conjugated("go")}
    frames = [frame for kind in book.kinds.values() for frame in kind.asks + kind.states]
    assert {name for frame in frames for name in PLACEHOLDER.findall(frame)} <= known
    assert {entry.kind for entry in book.properties.values()} <= set(book.kinds)


def test_a_language_with_no_phrasebook_has_the_relations_names_alone():
    wordings = gather_wordings(DOMAIN, phrasebook_of("fi"), {})
    assert [own.nouns for own in wordings.values()] == [[name] for name in DOMAIN.parts()]


def test_a_stated_value_teaches_the_question_and_the_log_its_noun():
    patterns = ["{} stitched by X", "a {} stitched by X", "find {} stitched by X", "{} marbled by X"]
    patterns += [f"{start} {noun} B" for start in ("read the", "find a", "an") for noun in ("tome", "dusty")]
    patterns = [p.format("tomes").split() for p in patterns]
    label = {"X": "bindery", "B": "book"}
    mined = [Example(words, [Slot(len(words) - 1, len(words), label[words[-1]])], None) for words in patterns]
    wordings = gather_wordings(DOMAIN, BOOK, logged_words(mined, DOMAIN, BOOK, SPEECH))
    assert wordings["bindery"].verbs == ["stitch"] and "who {did} {c}" in wordings["bindery"].questions
    assert "tome" in wordings["book"].nouns and "dusty" not in wordings["book"].nouns
    cues = cues_of(wordings, DOMAIN, BOOK, SPEECH)
    asked = [cues.asked(text.split()) for text in ("who stitches [book]", "who wrote the novel [book]")]
    assert asked == ["bindery", "authors"]
