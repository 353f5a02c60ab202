"""The align stage on a small catalog, beside a plain loop over each pair's names."""

import random
from collections import Counter

import pyarrow as pa
import pytest
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from clickalign.config.loading import load_config
from clickalign.pipeline.catalog.lexicon import compile_lexicon
from clickalign.run.stages.aligning import align_pairs
from clickalign.run.work import Work
from clickalign.storage import Location

LONG_TITLE = "acme 18v cordless compact drill driver kit with battery"
FACTS = [
    # center, relation, value, name, the center's weight
    ("up", "movie", "up", "up", 9),
    ("up", "director", "ann", "ann bergstrom", 9),
    ("up", "writer", "ann", "ann bergstrom", 9),
    ("up", "writer", "bo", "bo lindqvist", 9),
    ("fog", "movie", "fog", "harbour fog", 5),
    ("fog", "director", "ann", "ann bergstrom", 5),
    ("fog", "subject", "harbour fog", "harbour fog", 5),
    ("ice", "movie", "ice", "apollo 13", 1),
    ("ice", "director", "ann", "ann bergstrom", 1),
    ("kit", "movie", "kit", LONG_TITLE, 1),
    ("kit", "subject", "acme", "acme", 1),
    ("kit", "subject", "on", "on", 1),
]
EXPECTED = {
    ("up by ann bergstrom", "up"): [("up", "movie"), ("ann bergstrom", "director|writer")],
    ("who wrote harbor fog", "ann"): [("harbour fog", "movie")],
    ("works with bo lindqvsit", "ann"): [("bo lindqvist", "writer")],
    ("films by lindqvist", "up"): [("lindqvist", "writer")],
    ("apollo thirteen", "ice"): [("apollo 13", "movie")],
    ("apollo 14", "ice"): [],
    ("who wrote up", "ann"): [],
    ("who wrote apollo 13", "ann"): [],
    ("harbour fog", "bo"): [],
    ("harbour fog", "unknown"): [],
    ("harbour fog by ann smith", "fog"): [("harbour fog", "movie")],
    ("acme 18v drill", "kit"): [("acme", "subject")],
    **{(f"on trainers {number}", "kit"): [("on", "subject")] for number in range(100, 105)},
    **{(f"{number} on sale", "kit" if number < 103 else "up"): [] for number in range(100, 109)},
}


def invented(chance):
    """Films whose names share words, and queries that hold those names, other films' and slips."""
    words = ["".join(chance.choices("bcdfgklmnprvz", k=chance.randint(4, 9))) for _ in range(60)]
    names = sorted({" ".join(chance.sample(words, chance.randint(1, 3))) for _ in range(90)})
    lists = {f"film{number}": chance.sample(names, 6) for number in range(20)}

    def slipped(name):
        at = chance.randrange(len(name))
        return (
            name[:at] + chance.choice(["", "q", "q" + name[at]]) + name[at + 1 :] if name[at] != " " else name
        )

    pairs = set()
    for film in chance.choices(sorted(lists), k=400):
        said = [*chance.sample(lists[film], 2), chance.choice(names), "the"]
        pairs.add((" ".join(slipped(n) if n != "the" and chance.random() < 0.4 else n for n in said), film))
    return lists, sorted(pairs)


def oracle(text, names, every_name):
    """Every run of words against every name, then the best of those that overlap."""
    words, found = text.split(), []
    runs = [(i, j) for i in range(len(words)) for j in range(i + 1, len(words) + 1)]
    settled = {at for i, j in runs if j - i > 1 and " ".join(words[i:j]) in every_name for at in range(i, j)}
    for (first, last), name in ((run, name) for run in runs for name in names):
        typed, meant = " ".join(words[first:last]), name.split()
        if len(meant) == last - first:
            slips = [(at, word) for at, word in enumerate(meant, first) if words[at] != word]
            mendable = len(slips) == 1 and len(name) >= 6 and slips[0][0] not in settled
            if not slips or (mendable and OSA.distance(typed, name) == 1 and fuzz.ratio(typed, name) >= 85):
                found.append((-len(typed) * (2 * fuzz.ratio(typed, name) - 100), first, last, name))
    kept = []
    for _, first, last, name in sorted(found):
        if all(last <= start or end <= first for start, end, _ in kept):
            kept.append((first, last, name))
    return sorted(kept)


@pytest.fixture(scope="module")
def generated():
    return invented(random.Random(0))


@pytest.fixture(scope="module")
def aligned(spark, sample_config, generated, tmp_path_factory):
    lists, pairs = generated
    facts = FACTS + [(film, "character", name, name, 1) for film, names in lists.items() for name in names]
    facts += [(film, "movie", film, film, 1) for film in lists]
    rows = [dict(zip(("center", "relation", "value", "name", "weight"), fact, strict=True)) for fact in facts]
    rows = [
        row | {"entity": None if row["relation"] in ("subject", "character") else row["value"]}
        for row in rows
    ]
    names = {
        (row["relation"], row["value"]): {
            key: row[key] for key in ("relation", "value", "entity", "name", "weight")
        }
        | {
            "text": row["name"],
            "spelling": row["name"].upper(),
            "count": 1,
            "grouped": row["value"] in ("ann", "bo"),
        }
        for row in rows
    }
    config = load_config(sample_config, {"align.centers_per_neighbour": 2})
    work = Work(config, Location.of(tmp_path_factory.mktemp("align")), [], lambda: spark, {})
    gazetteer = pa.Table.from_pylist(list(names.values()))
    work.write(compile_lexicon(gazetteer, work.domain, work.speech).to_files())
    work.save_sample("gazetteer", gazetteer)
    work.save_sample("properties", pa.Table.from_pylist(rows))
    mined = [
        {"text": t, "entity": e, "url": "u", "source": "s", "weight": 1.0} for t, e in [*EXPECTED, *pairs]
    ]
    texts = sorted({"nothing clicked", *(pair["text"] for pair in mined)})
    work.save_sample("mined", pa.Table.from_pylist(mined))
    work.save_sample("logged", pa.table({"text": texts, "query": texts}))
    found = align_pairs(work, work.table("logged"), work.table("mined")).collect()
    assert len(found) == len(mined) + 1
    return {(row["text"], row["entity"]): row for row in found}


def test_fuzzy_alignment_equals_a_plain_loop(aligned, generated):
    lists, pairs = generated
    every_name = {name for names in lists.values() for name in names}
    found = {pair: [(m["first"], m["last"], m["name"]) for m in aligned[pair]["matches"]] for pair in pairs}
    assert found == {(text, film): oracle(text, lists[film], every_name) for text, film in pairs}
    assert sum(match["score"] < 100 for pair in pairs for match in aligned[pair]["matches"]) > 100


def test_a_click_confirms_the_names_related_to_its_entity(aligned):
    """The title "up" is a stop word, Ann's third film is past the cap, and "on sale" clicks the subject by chance."""
    assert {
        pair: [(m["name"], m["relation"]) for m in aligned[pair]["matches"]] for pair in EXPECTED
    } == EXPECTED


def test_a_half_matched_name_is_marked_and_a_long_title_is_no_such_name(aligned):
    assert {pair[0] for pair in EXPECTED if aligned[pair]["partial"]} == {
        "harbour fog by ann smith",
        "apollo 14",
    }


def test_each_query_has_one_leading_row_and_asks_for_the_entity_that_it_does_not_name(aligned):
    leading = Counter(text for (text, _), row in aligned.items() if row["leads"])
    assert leading == Counter({text for text, _ in aligned})
    assert aligned["who wrote harbor fog", "ann"]["asked"]["roles"] == "director"
    assert aligned["works with bo lindqvsit", "ann"]["asked"]["roles"] == "director|writer"
    assert aligned["up by ann bergstrom", "up"]["asked"] is None
