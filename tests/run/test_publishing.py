import shutil
from itertools import count

import pytest

from clickalign.model.manifest import with_manifest
from clickalign.model.parser import open_folder
from clickalign.run.publishing import model_files, publish, replace_model
from clickalign.storage import Location

OLD = with_manifest({"a/one": b"old", "two": b"old", "gone": b"old"}, {"name": "old"})
NEW = with_manifest({"a/one": b"new", "two": b"new", "added": b"new"}, {"name": "new"})


def contents(path):
    return {str(file.relative_to(path)): file.read_bytes() for file in path.rglob("*") if file.is_file()}


def written(path, files):
    for name, content in files.items():
        (Location.of(path) / name).write_bytes(content)
    return Location.of(path)


def read_whole(path):
    folder = open_folder(path)
    (only,) = {folder.read(name).decode() for name in folder.header["files"]} | {folder.header["name"]}
    return only


def failing_at(step, monkeypatch):
    """The disk fills up at this write."""
    write, writes = Location.write_bytes, count()

    def full_disk(place, content):
        if next(writes) == step:
            raise OSError("No space left on device")
        write(place, content)

    monkeypatch.setattr(Location, "write_bytes", full_disk)


@pytest.mark.parametrize("step", range(2 * len(NEW)))
def test_a_publish_that_stops_at_any_write_leaves_one_whole_model(tmp_path, monkeypatch, step):
    folder = written(tmp_path / "model", OLD)
    failing_at(step, monkeypatch)
    with pytest.raises(OSError, match="No space"):
        replace_model(NEW, folder)
    expected = "old" if step <= len(NEW) else "new"
    assert read_whole(folder.path) == read_whole(shutil.copytree(folder.path, tmp_path / "copy")) == expected
    replace_model(OLD, folder)
    assert contents(tmp_path / "model") == OLD


@pytest.mark.parametrize("step", range(len(OLD) + 3))
def test_a_whole_publish_between_two_reads_gives_one_model(tmp_path, monkeypatch, step):
    folder, read, reads = written(tmp_path, OLD), Location.read_bytes, count()

    def interrupted(place):
        if next(reads) == step:
            replace_model(NEW, folder)
        return read(place)

    monkeypatch.setattr(Location, "read_bytes", interrupted)
    assert model_files(folder) in (OLD, NEW)


def test_publishing_replaces_whole_results_and_keeps_all_else(tmp_path):
    theirs = {"notes.txt": b"mine", "datasets/theirs/b": b"mine", "model/unlisted": b"mine"}
    out = written(tmp_path / "out", theirs | {"datasets/slots/a": b"1"})
    written(tmp_path / "out/model", OLD)
    results = {
        "model": written(tmp_path / "model", NEW),
        "datasets/slots": written(tmp_path / "slots", {"c": b"2"}),
    }
    publish(out, results, {})
    published = {f"model/{name}": content for name, content in NEW.items()} | {"datasets/slots/c": b"2"}
    assert contents(tmp_path / "out") == theirs | published | {"run.json": b"{}"}


def test_a_full_disk_leaves_the_earlier_results_whole(tmp_path, monkeypatch):
    earlier = {"datasets/slots/a": b"1", "run.json": b"{}"} | {
        f"model/{name}": each for name, each in OLD.items()
    }
    out = written(tmp_path / "out", earlier)
    results = {
        "model": written(tmp_path / "model", NEW),
        "datasets/slots": written(tmp_path / "slots", {"c": b"2"}),
    }
    failing_at(1, monkeypatch)
    with pytest.raises(OSError, match="No space"):
        publish(out, results, {})
    assert {k: v for k, v in contents(tmp_path / "out").items() if not k.startswith("stages")} == earlier
