"""The distributed counts against plain Python, and what is learned from them on a small invented log."""

import random
from collections import Counter
from itertools import pairwise

import pytest
from pyspark.sql import functions as F

from clickalign.pipeline.learn import names, phrases
from clickalign.pipeline.learn.choosing import NameChooser

PLAIN = {"for", "the"}


def pairs_of(spark, rows):
    """From (text, entity, clicks)."""
    totals = Counter()
    for text, _, clicks in rows:
        totals[text] += clicks
    mined = [(text, entity, clicks, float(clicks), clicks / totals[text]) for text, entity, clicks in rows]
    schema = "text string, entity string, clicks long, recent double, weight double"
    return phrases.with_evidence(spark.createDataFrame(mined, schema), F.lit(False))


def test_phrase_counts_are_those_of_plain_python(spark):
    draw = random.Random(0)
    texts = {" ".join(draw.choices("abcde", k=draw.randint(1, 6))) for _ in range(150)}
    rows = [(text, entity, draw.randint(1, 19)) for text in sorted(texts) for entity in draw.sample("xyz", 2)]
    expected = Counter()
    for text, entity, clicks in rows:
        words, total = text.split(), sum(row[2] for row in rows if row[0] == text)
        for phrase in {*words, *map(" ".join, pairwise(words)), *[text] * (len(words) <= 4 and total >= 20)}:
            expected[phrase, entity] += clicks / total**0.5
    counted = phrases.phrase_clicks(pairs_of(spark, rows).repartition(3)).collect()
    assert {(row.phrase, row.entity): row.evidence for row in counted} == pytest.approx(expected, abs=1e-3)


def test_a_name_is_what_stands_for_a_value_and_not_what_stands_beside_it(spark):
    sofas, lamps = [f"s{number}" for number in range(6)], [f"l{number}" for number in range(6)]
    colors = ["red", "blue", "green", "grey", "pink", "tan"]
    rows = [("settee", sofa, 5) for sofa in sofas]
    for color, sofa, lamp in zip(colors, sofas, lamps, strict=True):
        rows += [(f"{color} settee", sofa, 4), (f"comfy {color} sofas", sofa, 4), (f"cheap {color}", sofa, 4)]
        rows += [(f"cheap {color} thing", lamp, 4), (f"dimmable {color}", lamp, 9), ("dimmable", lamp, 9)]
    rows += [("vl2", "l0", 60), ("vl2 bulb", "l0", 3), ("reading", "l1", 1)]
    values = [(sofa, "type", "Sofa", "sofa", 0.1) for sofa in sofas] + [
        (lamp, "type", "Lamp", "lamp", 0.1) for lamp in lamps
    ]
    values += [("l0", "product", "Vega Light 2", "vega light 2", 0.05)]
    values = spark.createDataFrame(
        values, "entity string, relation string, name string, text string, chance double"
    )
    pairs = pairs_of(spark, rows)
    log = pairs.groupBy("text").agg(F.sum("clicks").alias("query_clicks"), F.lit(True).alias("leads"))
    chooser = NameChooser({"dimmabl", *colors}, PLAIN, "product", "en")
    values = values.withColumn("stems", F.col("text"))
    usage, clicked = phrases.phrase_usage(log, F.lit(False)), phrases.phrase_clicks(pairs)
    nameless = names.nameless_phrases(usage, values.select("text"), chooser.needed_stems)
    candidates = names.candidate_names(clicked, nameless, values, "product")
    confirmed = [
        names.Name(*row) for row in names.confirmed_names(pairs, candidates, values, PLAIN).collect()
    ]

    assert "dimmable" not in {name.phrase for name in confirmed if name.relation == "type"}
    chosen = chooser.choose(confirmed)
    assert {name.phrase: name.name for name in chosen} == {"settee": "Sofa", "vl2": "Vega Light 2"}
