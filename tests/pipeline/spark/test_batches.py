import time
from pathlib import Path

import pyarrow as pa
from pyspark import TaskContext

from clickalign.model.matcher import ClickMatcher
from clickalign.pipeline.align.mentions import with_mentions
from clickalign.pipeline.spark.batches import ROWS_AT_ONCE, map_rows, with_columns
from clickalign.run.work import Work
from clickalign.storage import Location

PATIENCE = 60


def test_rows_are_mapped_in_order_across_slices(spark):
    numbers, size = spark.range(2 * ROWS_AT_ONCE + 1, numPartitions=1), 2 * ROWS_AT_ONCE + 1
    odd = map_rows(numbers, lambda row: [row] * (row["id"] % 2 * 2), pa.schema({"id": pa.int64()}))
    added = with_columns(odd, lambda id: (str(id),), ["id"], pa.schema({"text": pa.string()}))
    assert added.collect() == [(id, str(id)) for id in range(1, size, 2) for _ in range(2)]


def test_two_attempts_of_one_task_at_once_give_the_same_rows_and_write_nothing(spark, demo_parser, tmp_path):
    """Local mode does not speculate, so two jobs run the task, and each waits in it for the other."""
    (started := tmp_path / "started").mkdir()
    folder = str(started)

    def meet(text):
        Path(folder, str(TaskContext.get().taskAttemptId())).touch()
        deadline = time.time() + PATIENCE
        while len(list(Path(folder).iterdir())) < 2 and time.time() < deadline:
            time.sleep(0.01)
        return (len(list(Path(folder).iterdir())),)

    texts = ["who directed avatar", "steven spielburg films", "cheap kettle"]
    queries = spark.createDataFrame(pa.table({"query": texts, "text": texts, "entity": texts})).coalesce(1)
    matcher = spark.sparkContext.broadcast(ClickMatcher(demo_parser.lexicon, demo_parser.speech.plain_words))
    met = with_columns(queries, meet, ["text"], pa.schema({"attempts": pa.int64()}))
    task = with_mentions(met, matcher, 85)
    work = Work(None, Location.of(tmp_path / "stage"), [], lambda: spark, {})
    one, other = (table.collect() for table in work.save_all(one=task, other=task))
    assert one == other and [(row["text"], row["attempts"]) for row in one] == [(text, 2) for text in texts]
    assert [bool(row["mentions"]) for row in one] == [True, True, False]
    written = [file.suffix or file.name for file in tmp_path.glob("stage/*/[!.]*")]
    assert sorted(written) == [".parquet", ".parquet", "_SUCCESS", "_SUCCESS"]
