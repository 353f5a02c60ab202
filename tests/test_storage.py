import os

import pytest

from clickalign import storage
from clickalign.config.base import locate
from clickalign.errors import UserError
from clickalign.storage import Location
from clickalign.uris import local_path


@pytest.fixture
def logs(tmp_path):
    for name in ("a/1.tsv", "a/2.csv", "a/_SUCCESS", "a/.hidden", "b/1.tsv", "[x]/3.tsv"):
        (Location.of(tmp_path) / name).write_bytes(b"")
    return tmp_path


@pytest.mark.parametrize(
    ("path", "expected"),
    [("a", ["a/1.tsv", "a/2.csv"]), ("*/1.tsv", ["a/1.tsv", "b/1.tsv"]), ("[x]", ["[x]/3.tsv"])],
)
def test_folders_and_globs_give_their_visible_files(logs, path, expected):
    assert [file.uri for file in Location.of(logs / path).files()] == [str(logs / name) for name in expected]


def test_a_glob_that_matches_nothing_is_an_error(logs):
    with pytest.raises(UserError, match="holds no file"):
        Location.of(logs / "*.parquet").files()


def test_spark_and_arrow_agree_on_an_awkward_folder_name(spark, tmp_path):
    place = Location.of(tmp_path / "my run [1] 100% é{a,b}" / "table")
    spark.range(3).write.parquet(place.hadoop_uri)
    assert spark.read.parquet(place.spark_uri).count() == len(place.read_table()) == 3


@pytest.mark.parametrize(
    ("uri", "path"), [("s3a://bucket/a/b/", "bucket/a/b"), ("hdfs://name:8020/a", "/a"), ("file:///a", "/a")]
)
def test_a_uri_has_the_path_that_its_file_system_expects(uri, path):
    assert Location.of(uri).path == path


@pytest.mark.parametrize(
    ("given", "for_spark"),
    [
        ("hdfs:///x", "hdfs:///x"),
        ("hdfs:/x", "hdfs:///x"),
        ("file:/x", "file:///x"),
        ("FILE://localhost/x", "file:///x"),
        ("s3://bucket/x/", "s3a://bucket/x"),
    ],
)
def test_each_spelling_of_a_uri_reaches_spark_as_that_uri(tmp_path, given, for_spark):
    assert Location.of(given).hadoop_uri == Location.of(locate(given, tmp_path)).hadoop_uri == for_spark


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("abfss://box@account.example/x", "abfss:// cannot be used"),
        ("dbfs:/x", "dbfs:/ cannot be used. On Databricks"),
        ("s3:/x", "names no bucket"),
        ("file://data/x", 'names the host "data"'),
    ],
)
def test_other_uris_are_refused_by_name(tmp_path, given, message):
    for use in (Location.of, local_path, lambda place: locate(place, tmp_path)):
        with pytest.raises(UserError, match=message):
            use(given)


def test_a_rewrite_that_keeps_size_and_time_changes_the_fingerprint(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "SETTLED_SECONDS", -1)
    file = tmp_path / "log.tsv"
    file.write_text("avatar")
    status, before = file.stat(), Location.of(file).fingerprint()
    with monkeypatch.context() as unread:
        unread.delattr(Location, "_content_hash")
        assert Location.of(file).fingerprint() == before
    while file.stat().st_ctime_ns == status.st_ctime_ns:
        file.write_text("ratava")
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert Location.of(file).fingerprint() != before
    file.write_text("avatar")
    os.utime(file, ns=(0, 0))
    assert Location.of(file).fingerprint() == before
