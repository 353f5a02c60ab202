import pytest

from clickalign.errors import UserError
from clickalign.run import folder
from clickalign.storage import Location


def contents(path):
    return {str(file.relative_to(path)): file.read_text() for file in path.rglob("*") if file.is_file()}


def written(path, files):
    for name, text in files.items():
        (Location.of(path) / name).write_bytes(text.encode())
    return Location.of(path)


@pytest.mark.parametrize(
    "theirs", ["model/weights.bin", "datasets/sales.csv", "stages/one/notes", "run.json"]
)
def test_a_folder_where_others_use_our_names_is_refused_untouched(tmp_path, theirs):
    with pytest.raises(UserError, match="which clickalign did not write"):
        folder.claim(written(tmp_path, {theirs: "precious"}))
    assert contents(tmp_path) == {theirs: "precious"}


def test_a_file_is_no_output_folder(tmp_path):
    with pytest.raises(UserError, match="is a file"):
        folder.claim(written(tmp_path, {"out": ""}) / "out")
    with pytest.raises(UserError, match="cannot be written"):
        folder.claim(Location.of(tmp_path / "out/below"))


def test_a_folder_of_a_later_format_is_refused(tmp_path):
    with pytest.raises(UserError, match="newer clickalign"):
        folder.claim(written(tmp_path, {folder.MARKER: '{"format": 99}'}))


def test_a_folder_of_the_first_format_is_taken_over_unless_it_uses_a_new_name(tmp_path):
    out = written(tmp_path, {folder.MARKER: '{"format": 1}', "model/a": "ours", "previous/a": "theirs"})
    with pytest.raises(UserError, match="holds previous, which"):
        folder.claim(out)
    (out / "previous").remove()
    folder.claim(out)
    assert (out / folder.MARKER).read_json() == {"format": folder.FORMAT_VERSION}


def test_pruning_removes_only_outdated_versions_of_the_named_stages(tmp_path):
    out = written(tmp_path, {f"stages/{name}/stage.json": "" for name in ("mine-1", "mine-2", "label-1")})
    folder.prune(out, ["mine"], keep=[out / "stages/mine-2"])
    assert [child.name for child in (out / "stages").children()] == ["label-1", "mine-2"]
