import pyarrow as pa

from clickalign.pipeline.spark.partitions import Partitioned, write_partitions
from clickalign.storage import Location


def test_tasks_that_run_twice_or_died_while_writing_leave_each_row_once(spark, tmp_path):
    (tmp_path / "numbers").mkdir()
    (tmp_path / "numbers/.draft-of-a-dead-task").write_text("PAR1")
    rows = spark.range(3, numPartitions=5)
    for _ in range(2):
        tables = Partitioned(rows, lambda part: {"numbers": part, "sizes": pa.table({"size": [len(part)]})})
        write_partitions(tables, Location.of(tmp_path))
    assert sorted(spark.read.parquet(str(tmp_path / "numbers")).collect()) == [(0,), (1,), (2,)]
    assert sorted(Location.of(tmp_path / "sizes").read_table()["size"].to_pylist()) == [0, 0, 1, 1, 1]
    assert [file.name for file in (tmp_path / "numbers").glob("[._]*")] == ["_SUCCESS"]
