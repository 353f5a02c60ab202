import re

from clickalign.inspect.evaluate.understanding import Understanding
from clickalign.text.privacy import STAND_IN, Privacy


def parse(query, **links):
    found = {slot: re.search(words, query) for slot, (words, _) in links.items()}
    slots = [
        {"slot": slot, "start": at.start(), "end": at.end(), "text": at[0], "value": links[slot][1]}
        for slot, at in found.items()
    ]
    return {"query": query, "slots": slots}


def test_shares_and_gaps_go_by_searches_and_hold_no_private_word(demo_parser):
    parses = [
        parse("who directed avatar", movie=("avatar", "Avatar")),
        parse("avatar poster zqnovak", movie=("avatar", "Avatar"), actor=("zqnovak", None)),
        parse("the dune poster", movie=("dune", None)),
    ]
    understanding, weights = Understanding(demo_parser), [5, 3, 2]
    measures = understanding.measures(parses, weights)
    assert measures["queries_understood"]["micro"]["f1"] == 80
    assert measures["words_understood"]["micro"]["support"] == 5 * 1 + 3 * 3 + 2 * 2
    assert understanding.gaps(parses, weights, Privacy(["the", "avatar", "poster", "dune"])) == {
        "words": [
            {"word": "poster", "percent": 50, "query": f"avatar poster {STAND_IN}"},
            {"word": "dune", "percent": 20, "query": "the dune poster"},
        ],
        "slots": [{"slot": "movie", "text": "dune", "percent": 20}],
    }
