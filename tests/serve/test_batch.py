import csv
import json
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from clickalign.cli import main
from clickalign.errors import UserError
from clickalign.serve.batch import parse_queries


def parsed(demo_run, table, out, *more):
    main(["parse", "--model", str(demo_run / "model"), "--table", str(table), "--out", str(out), *more])
    return pq.read_table(out).to_pylist(maps_as_pydicts="strict")


def test_the_job_parses_as_the_parser_does(spark, demo_run, demo_parser, awkward_queries, tmp_path):
    table = pa.table({"id": range(len(awkward_queries)), "query": awkward_queries})
    pq.write_table(table, tmp_path / "queries.parquet")
    rows = sorted(
        parsed(demo_run, tmp_path / "queries.parquet", tmp_path / "out"), key=lambda row: row.pop("id")
    )
    assert rows == list(map(demo_parser.parse, awkward_queries))


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "txt"])
def test_text_formats_keep_their_queries_whole(spark, demo_run, tmp_path, ending):
    queries, path = ['"avatar", the film', "007", "who directed Amélie"], tmp_path / f"queries.{ending}"
    with path.open("w", encoding="utf-8", newline="") as file:
        if ending == "csv":
            csv.writer(file).writerows([text] for text in ["search", *queries])
        else:
            records = [json.dumps({"search": query}) for query in queries]
            file.write("\n".join({"tsv": ["search", *queries], "jsonl": records, "txt": queries}[ending]))
    rows = parsed(demo_run, path, tmp_path / "out", "--column", "search")
    assert sorted(row["search"] for row in rows) == queries


def test_the_dataframe_call_keeps_columns_and_survives_nulls_and_bad_bytes(spark, demo_run):
    rows = [(1, None), (2, bytearray(b"who directed avatar \xff"))]
    queries = spark.createDataFrame(rows, "id int, raw binary").selectExpr("id", "string(raw) as `a.b`")
    found = parse_queries(queries, demo_run / "model", "a.b").orderBy("id").select("slots.value").collect()
    assert [row["value"] for row in found] == [[], ["Avatar"]]


@pytest.mark.parametrize(
    ("schema", "reason"),
    [
        ("text string", 'no column "query"; it has text'),
        ("query string, Slots int", 'already has a column "Slots"'),
    ],
)
def test_unfit_columns_are_named(spark, demo_run, schema, reason):
    with pytest.raises(UserError, match=reason):
        parse_queries(spark.createDataFrame([], schema), demo_run / "model")


def test_an_existing_folder_is_not_overwritten(spark, demo_run, tmp_path):
    (tmp_path / "queries.txt").write_text("avatar")
    with pytest.raises(SystemExit, match="exists already"):
        parsed(demo_run, tmp_path / "queries.txt", tmp_path)
    assert (tmp_path / "queries.txt").read_text() == "avatar"


def test_a_malformed_file_gets_one_message_and_no_output(spark, demo_run, tmp_path):
    (tmp_path / "queries.csv").write_text("query,clicks\navatar,1\nalien,2,3\n")
    with pytest.raises(SystemExit, match="malformed"):
        parsed(demo_run, tmp_path / "queries.csv", tmp_path / "out")
    assert not (tmp_path / "out").exists()


CLIENT = """
import json, sys
from pyspark.sql import SparkSession
from clickalign.serve.batch import parse_queries

spark = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
queries = spark.createDataFrame([(query,) for query in sys.argv[3:]], "query string").coalesce(1)
print(json.dumps(parse_queries(queries, sys.argv[2]).toArrow().to_pylist(maps_as_pydicts="strict")))
"""


def test_the_dataframe_call_works_over_spark_connect(spark, demo_run, demo_parser):
    """The server is that of the tests' own Spark, and the client a process with no JVM."""
    java, queries = spark.sparkContext._jvm.org.apache.spark, ["who directed avatar", "films under 2 hours"]
    for key, value in (("address", "127.0.0.1"), ("port", "0")):
        spark.sparkContext._jsc.sc().conf().set(f"spark.connect.grpc.binding.{key}", value)
    service = getattr(getattr(java.sql.connect.service, "SparkConnectService$"), "MODULE$")
    service.start(spark.sparkContext._jsc.sc())
    try:
        address = f"sc://127.0.0.1:{service.localPort()}"
        printed = subprocess.check_output(
            [sys.executable, "-c", CLIENT, address, demo_run / "model", *queries]
        )
    finally:
        service.server().shutdownNow()
    assert json.loads(printed) == list(map(demo_parser.parse, queries))
