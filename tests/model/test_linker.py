from dataclasses import replace

import pytest

from clickalign.model.cues import NOUN, Cues
from clickalign.model.example import Slot
from clickalign.model.link_index import LinkIndex

FILM = "https://movies.example/film/"


def link(linker, *slots):
    """Each slot's links, from (label, text) pairs."""
    words, places = [], []
    for label, text in slots:
        places.append(Slot(len(words), len(words) + len(text.split()), label))
        words += text.split()
    return linker.link(words, places)


def test_the_better_known_namesake_wins_and_the_other_is_an_alternative(demo_parser):
    (slot,) = demo_parser.parse("who directed titanic")["slots"]
    (other,) = slot["alternatives"]
    assert (slot["entity"], other["entity"]) == (FILM + "titanic-1997", FILM + "titanic-1953")
    assert slot["score"] + other["score"] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    "hint", [("release_date", "1953"), ("release_date", "50s"), ("actor", "clifton webb")]
)
def test_another_slot_chooses_among_namesakes(demo_parser, hint):
    best, score = link(demo_parser.linker, ("movie", "titanic"), hint)[0][0]
    assert best.entity == FILM + "titanic-1953" and score > 0.99


def test_a_slot_that_fits_no_namesake_changes_nothing(demo_parser):
    assert link(demo_parser.linker, ("movie", "titanic"), ("actor", "tom hanks"))[0][0][0].entity.endswith(
        "1997"
    )


def test_clicks_can_outweigh_popularity(demo_parser):
    index = demo_parser.links
    clicks = index.arrays["clicks"].copy()
    clicks[index.targets[FILM + "titanic-1953"]] = 10**7
    clicked = LinkIndex(index.targets, index.backwards, index.arrays | {"clicks": clicks})
    linker = replace(demo_parser, links=clicked).linker
    assert link(linker, ("movie", "titanic"))[0][0][0].entity == FILM + "titanic-1953"


@pytest.mark.parametrize("text", ["stephen spielberg", "steven speilberg", "tseven spielberg"])
def test_a_misspelling_links_with_a_lower_score(demo_parser, text):
    best, score = link(demo_parser.linker, ("director", text))[0][0]
    assert best.value == "Steven Spielberg" and 0.8 <= score < 1


@pytest.mark.parametrize(
    ("label", "text", "value"),
    [
        ("director", "spielberg", "Steven Spielberg"),
        ("director", "tom hanks", "Tom Hanks"),
        ("movie", "the jaws", "Jaws"),
        ("rating", "p g thirteen", "PG-13"),
        ("release_date", "nineteen eighty four", "1984"),
        ("release_date", "eighties", "1980s"),
    ],
)
def test_values_are_normalised(demo_parser, label, text, value):
    assert link(demo_parser.linker, (label, text))[0][0][0].value == value


@pytest.mark.parametrize("slot", [("movie", "toy story 2"), ("movie", "zzyzx road"), ("genre", "avatar")])
def test_a_name_that_the_catalog_lacks_stays_unlinked(demo_parser, slot):
    assert link(demo_parser.linker, slot) == [[]]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("plantr", ["Planter"]),
        ("garden stiar", ["Garden Stair"]),
        ("couch", []),
        ("plaster", []),
        ("garden stain", []),
        ("bolt kit 2.5", []),
        ("professional bolt kit", []),
    ],
)
def test_only_a_slip_links_to_a_near_name(linker_of, text, values):
    types = ["Pouch", "Planter", "Garden Stair", "Bolt Kit 25", "Professional Bolt Kit+"]
    linker = linker_of({"type": types, "product": ["Plaster Stain"]})
    assert [found.value for found, _ in link(linker, ("type", text))[0]] == values


def test_a_kind_that_the_catalog_lacks_links_to_its_longest_ending(linker_of):
    names = {"type": ["Hinge", "Door Hinge"], "country": ["Guinea"]}
    linker = linker_of(names, cues=Cues({}, classes={"hinge": NOUN}))
    ((found, score),) = link(linker, ("type", "heavy brass door hinge"))[0]
    assert (found.value, score) == ("Door Hinge", 0.5)
    assert link(linker, ("country", "new guinea")) == [[]]
