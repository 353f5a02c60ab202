"""A floor under the bundled samples' models, on model-labelled queries that are worded unlike their logs."""

import re

import pytest

from clickalign import Parser

FILMS = """
    who was behind the camera as director on [movie jaws] > director
    [movie gladiator] was written by whom > writer
    name the composer of [movie avatar] > composer
    when did [movie alien] come out > release_date
    how much money has [movie titanic] earned > revenue
    [movie inception] running time > runtime
    what country is [movie parasite] from > country
    what kind of movie is [movie blade runner] > genre
    which actors appear in [movie the matrix] > actor
    who plays [character ellen ripley] > actor
    what did it cost to make [movie gladiator] > budget
    i want to watch a [genre horror] film from [release_date 1979] > movie
    are there any movies starring [actor sigourney weaver] > movie
    what has [director ridley scott] directed > movie
    films about [subject time travel] please > movie
    [rating pg 13] rated [genre adventure] movies > movie
    who directed the film [movie quillfeather rising] > director
    movies directed by [director odile brankovic] > movie
    who is [person tom hanks] > person
    tell me about [movie the terminator] > movie
    how do i repair my kettle >
    why is the sky so blue >
"""
SHOP = """
    [brand asics] [category sneakers] in [color black] > product
    [category hoodies] made of [material cotton] > product
    [color navy] [category backpack] > product
    [audience womens] [category rain jackets] > product
    i want to buy [material leather] [category hiking boots] > product
    [brand new balance] > product
    [product aero blaze] > product
    how much does [product aero crest] cost > price
    who makes the [product lunar peak] > brand
    what colour is [product nova wave] > color
    what is [product aero arc] made from > material
    store opening hours >
"""
_SLOT = re.compile(r"\[(\w+) ([^]]+)]")


@pytest.mark.parametrize(
    ("run", "labelled"), [("demo_run", FILMS), ("shop_run", SHOP)], ids=["films", "shop"]
)
def test_most_queries_are_parsed_wholly_right(run, labelled, request):
    parser, lines = Parser.load(request.getfixturevalue(run) / "model"), labelled.strip().splitlines()
    wrong = []
    for line in lines:
        marked, _, asked = line.strip().partition(" >")
        parse = parser.parse(_SLOT.sub(r"\2", marked))
        found = [(slot["slot"], slot["text"]) for slot in parse["slots"]], list(parse["implicit"])
        if found != (_SLOT.findall(marked), asked.split()):
            wrong.append((marked, found))
    assert len(wrong) <= 0.2 * len(lines), wrong
