import numpy as np
import pyarrow as pa

from clickalign.pipeline.align import routing
from clickalign.pipeline.align.bucket import ALIGNED, PAIR
from clickalign.pipeline.align.lists import list_readers, name_lists
from clickalign.pipeline.spark.partitions import write_part, write_partitions
from clickalign.storage import Location

PROPERTIES = [
    # center, relation, value, name, weight
    ("up", "book", "up", "up", 9),
    ("up", "author", "ann", "ann berg", 9),
    ("up", "editor", "ann", "ann berg", 9),
    ("up", "editor", "bo", "bo lindqvist", 9),
    ("fog", "book", "fog", "harbour fog", 5),
    ("fog", "author", "ann", "ann berg", 5),
    ("ice", "book", "ice", "thin ice", 1),
    ("ice", "author", "ann", "ann berg", 1),
]
EXPECTED = {
    ("up by ann berg", "up"): {("up", "book", "book"), ("ann", "author", "book"), ("ann", "editor", "book")},
    ("who wrote harbor fog", "ann"): {("fog", "book", "author")},
    ("works with do lindqvist", "ann"): {("bo", "editor", "author|editor")},
    ("who wrote up", "ann"): set(),
    ("who wrote thin ice", "ann"): set(),
    ("ann berg", "ice"): {("ann", "author", "book")},
    ("harbour fog", "bo"): set(),
    ("harbour fog", "unknown"): set(),
}


def test_neighbours_read_their_most_popular_lists_in_any_number_of_buckets(spark, monkeypatch, tmp_path):
    """The title "up" is a plain word, and Ann's third book is past the cap."""
    folder = Location.of(tmp_path)
    catalog = spark.createDataFrame(PROPERTIES, ["center", "relation", "value", "text", "weight"])
    properties = catalog.withColumn("entity", catalog["value"]).localCheckpoint()
    gazetteer = catalog.select("relation", "value", "text").distinct()
    name_lists(properties, gazetteer, list_readers(properties.select("entity"), properties, 2)).write.parquet(
        str(folder / "lists")
    )
    pairs = [{"text": text, "entity": entity} for text, entity in EXPECTED]
    write_part(pa.Table.from_pylist(pairs, PAIR), folder / "mined", 0)
    write_part(PAIR.empty_table(), folder / "none", 0)

    def aligned(mined, name):
        tables = routing.align(spark, folder / mined, folder / "lists", frozenset({"up", "who"}), 85)
        write_partitions(tables, folder / name)
        return (folder / name / "aligned").read_table()

    for rows_per_bucket, queries_per_split in [(1000, 1000), (12, 2)]:
        monkeypatch.setattr(routing, "ROWS_PER_BUCKET", rows_per_bucket)
        monkeypatch.setattr(routing, "QUERIES_PER_SPLIT", queries_per_split)
        found = [
            (
                (row["text"], row["entity"]),
                sorted((m["value"], m["relation"], m["roles"]) for m in row["matches"]),
            )
            for row in aligned("mined", str(rows_per_bucket)).to_pylist()
        ]
        assert sorted(found) == sorted((pair, sorted(matches)) for pair, matches in EXPECTED.items())
    assert aligned("none", "empty") == ALIGNED.empty_table()


def test_a_crowded_entity_is_spread_over_buckets_and_its_list_follows():
    homes = routing.Homes(8, pa.array(["hub"]), np.array([3]))
    rows, buckets = homes.of_pairs(pa.record_batch({"entity": ["hub"] * 9 + ["quiet"] * 9}))
    assert (len(set(buckets[rows < 9])), len(set(buckets[rows >= 9]))) == (3, 1)
    rows, copies = homes.of_lists(pa.record_batch({"readers": [[{"entity": "hub"}, {"entity": "quiet"}]]}))
    assert not rows.any() and sorted(copies) == sorted(set(buckets))


def test_a_crowded_entity_is_found_wherever_its_pairs_sit(tmp_path, monkeypatch):
    monkeypatch.setattr(routing, "SAMPLED_PAIRS", 100)
    monkeypatch.setattr(routing, "QUERIES_PER_SPLIT", 100)
    mined = Location.of(tmp_path)
    write_part(pa.table({"entity": [f"quiet {number}" for number in range(750)]}), mined, 0)
    write_part(pa.table({"entity": ["hub"] * 250}), mined, 1)
    crowded, splits = routing._crowded(mined, 1000, 8)
    assert (crowded.to_pylist(), splits.tolist()) == (["hub"], [3])
