"""The output folder: finished stages under `stages/`, and the results published beside them."""

from collections.abc import Collection

from clickalign.errors import UserError, cause_of
from clickalign.layout import CANDIDATE, FORMAT_VERSION, MARKER, METRICS, MODEL, PREVIOUS, REPORT, SUMMARY
from clickalign.storage import Location

# By the format that first wrote them.
OWN_NAMES = {
    1: {"stages", "datasets", "comparison.json", MODEL, METRICS, REPORT, SUMMARY},
    2: {PREVIOUS, CANDIDATE},
}


def claim(out: Location) -> None:
    """Marks the folder as a run's. Other files in it are left alone, but none may have one of our names."""
    found = (out / MARKER).read_json()["format"] if (out / MARKER).exists() else 0
    if found > FORMAT_VERSION:
        raise UserError(f"{out} was written by a newer clickalign. Upgrade, or choose another --out.")
    if out.info().is_file:
        raise UserError(f"{out} is a file. Give --out a folder.")
    new_names = {name for format, names in OWN_NAMES.items() if format > found for name in names}
    if taken := sorted(new_names & {child.name for child in out.children()}):
        raise UserError(
            f"{out} holds {', '.join(taken)}, which clickalign did not write. Choose another --out."
        )
    try:
        (out / MARKER).write_json({"format": FORMAT_VERSION})
    except OSError as error:
        raise UserError(
            f"{out} cannot be written: {cause_of(error)}. Mend that, or choose another --out."
        ) from error


def prune(out: Location, stages: Collection[str], keep: Collection[Location]) -> None:
    """Removes the outdated versions of these stages."""
    for folder in (out / "stages").children():
        if folder.name.rpartition("-")[0] in stages and folder not in keep:
            (folder / "stage.json").remove()
            folder.remove()
