import random
from collections import Counter

import pytest
from pyspark.sql import functions as F

from clickalign.config.settings import WalkSettings
from clickalign.pipeline.ingest.counts import page_totals
from clickalign.pipeline.mine.candidates import entity_clicks, entity_pages, listed_pages, mine_queries
from clickalign.pipeline.mine.walk import seed_clicks, walk_to_pages

UNPRUNED = WalkSettings(
    pages_per_entity=99, min_page_probability=0, min_page_share=0, min_return_probability=0, min_probability=0
)


def mined(spark, clicks, seeds, urls, walk):
    """`clicks` maps (query, url) to a count, `seeds` a query to its entity, and `urls` a page to its entities."""
    totals = Counter()
    for (text, _), count in clicks.items():
        totals[text] += count
    rows = [(text, url, count, count / totals[text]) for (text, url), count in clicks.items()]
    log = spark.createDataFrame(rows, "text string, url string, clicks long, share double")
    log = log.withColumn("recent", F.col("clicks") / 2).localCheckpoint()
    seeded = spark.createDataFrame(list(seeds.items()), "text string, entity string").withColumn(
        "weight", F.lit(1)
    )
    own = spark.createDataFrame([(e, url) for url in urls for e in urls[url]], "entity string, url string")
    pages = page_totals(log)
    listed = listed_pages(own, pages).localCheckpoint()
    walked = walk_to_pages(seed_clicks(log, seeded), seeded, pages, listed, walk)
    rows = mine_queries(log, entity_pages(listed, walked, pages).localCheckpoint(), walk).collect()
    found = {(row["text"], row["entity"]): row for row in rows}
    assert len(found) == len(rows)
    return found


def test_the_unpruned_walk_equals_a_plain_two_step_walk(spark):
    chance = random.Random(3)
    clicks = {
        (f"q{chance.randrange(30)}", f"u{chance.randrange(12)}"): chance.randint(1, 9) for _ in range(90)
    }
    seeds = {text: f"e{number % 3}" for number, text in enumerate(sorted({q for q, _ in clicks})[:7])}

    def total(node, side):
        return sum(count for edge, count in clicks.items() if edge[side] == node)

    expected = Counter()
    for (seed, url), there in clicks.items():
        for (text, same), back in clicks.items():
            if seed in seeds and same == url:
                start = 1 / list(seeds.values()).count(seeds[seed])
                expected[text, seeds[seed]] += start * there / total(seed, 0) * back / total(url, 1)

    found = mined(spark, clicks, seeds, {}, UNPRUNED)
    assert {pair: row["probability"] for pair, row in found.items()} == pytest.approx(
        dict(expected), abs=1e-9
    )
    pages_between = set()
    for (text, entity), row in found.items():
        reached = {url for seed, url in clicks if seeds.get(seed) == entity}
        between = sorted((-clicks[text, url], url) for url in reached if (text, url) in clicks)
        assert (row["clicks"], row["url"]) == (-sum(count for count, _ in between), between[0][1])
        assert row["recent"] == row["clicks"] / 2
        pages_between.add((len(between) > 1, row["clicks"] == total(text, 0)))
    assert {(False, True), (False, False), (True, True)} <= pages_between


def test_home_pages_and_ambiguous_seeds_do_not_flood_the_walk(spark):
    seeds = {f"{name} book": name for name in ("dune", "emma", "ivanhoe", "kim", "flash")} | {
        "flash plot": "flash"
    }
    clicks = {(seed, "home"): 2 for seed in seeds} | {("weather today", "home"): 500}
    clicks |= {
        ("dune book", "shop/dune"): 9,
        ("dune book", "reviews/dune"): 6,
        ("sand worms", "reviews/dune"): 3,
    }
    clicks |= {
        ("flash plot", "shop/flash"): 9,
        ("flash book", "tutorial"): 40,
        ("animate a logo", "tutorial"): 7,
    }
    urls = {"shop/dune": ["dune"], "shop/flash": ["flash"], "home": list("abcdef")}

    found = mined(spark, clicks, seeds, urls, WalkSettings())
    assert {pair: row["source"] for pair, row in found.items()} == {
        ("dune book", "dune"): "graph_urls",
        ("flash plot", "flash"): "graph_urls",
        ("sand worms", "dune"): "seed_walk",
    }
    assert found["sand worms", "dune"]["url"] == "reviews/dune"


def test_a_hub_leads_its_many_entities_to_its_most_clicked_queries_only(spark):
    seeds = {f"seed {number}": f"e{number}" for number in range(10)}
    clicks = {(seed, "hub"): 1 for seed in seeds} | {("seed 0", "hub"): 5}
    clicks |= {(f"q{count}", "hub"): count for count in range(10, 60)}
    found = mined(
        spark, clicks, seeds, {"hub": ["other"]}, UNPRUNED.model_copy(update={"check_seeds": False})
    )
    assert {text for text, entity in found if entity == "e0"} == {text for text, _ in clicks}
    assert {text for text, entity in found if entity == "e1"} == {f"q{count}" for count in range(30, 60)}


def test_no_single_query_decides_between_namesakes(spark):
    rows = [
        ("remake", 1e6),
        ("classic", 9.0),
        ("classic", 7.0),
        ("hit", 900.0),
        ("hit", 300.0),
        ("flop", 0.2),
    ]
    clicks = dict(entity_clicks(spark.createDataFrame(rows, "entity string, recent double")).collect())
    assert sorted(clicks, key=clicks.get) == ["flop", "remake", "classic", "hit"]
