"""Putting results in their places, so that a reader never sees half of one."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress

from clickalign.errors import UserError
from clickalign.layout import MODEL, SUMMARY
from clickalign.model.files import Files
from clickalign.model.manifest import MANIFEST
from clickalign.model.snapshot import INCOMING, listed_files, snapshot
from clickalign.storage import Location


def model_files(folder: Location) -> Files | None:
    """None if the folder holds no whole model."""
    return listed_files(snapshot(lambda name: (folder / name).read_bytes()))


def copy_model(source: Location, target: Location) -> None:
    if not (files := model_files(source)):
        raise UserError(f"{source} is damaged. Remove {source.parent}, and run again.")
    replace_model(files, target)


def replace_model(files: Files, folder: Location) -> None:
    """Works on any file system, since it renames no folder. Files that no manifest lists stay as they are."""
    incoming = folder / INCOMING
    if interrupted := listed_files(lambda name: (incoming / name).read_bytes()):
        _overwrite(interrupted, folder)
    incoming.remove()
    try:
        _overwrite(files, incoming)
    except OSError:
        incoming.remove()
        raise
    _overwrite(files, folder)
    incoming.remove()


def _overwrite(files: Files, folder: Location) -> None:
    outdated: set[str] = set()
    with suppress(OSError, ValueError, KeyError, TypeError):
        outdated = set(json.loads((folder / MANIFEST).read_bytes())["files"]) - files.keys()
    for name in sorted(files, key=lambda name: name == MANIFEST):
        (folder / name).replace_bytes(files[name])
    for name in outdated:
        if ".." not in name:
            (folder / name).remove()


def publish(
    out: Location,
    results: Mapping[str, Location],
    summary: object,
    before_model: Callable[[], None] = lambda: None,
) -> None:
    """The summary goes last: while it is there, its results are whole."""
    others = {name: source for name, source in results.items() if name != MODEL}
    aside = out / "stages" / "publishing"
    aside.remove()
    # On a disk, all is copied aside first, so that a full one costs none of the earlier results.
    for name, source in others.items() if out.is_local else ():
        source.copy_to(aside / "new" / name)
    if MODEL in results:
        before_model()
        copy_model(results[MODEL], out / MODEL)
    (out / SUMMARY).remove()
    for name, source in others.items():
        if out.is_local:
            _move(out / name, aside / "old" / name)
            _move(aside / "new" / name, out / name)
        else:
            _replace_without_renaming(source, out / name)
    aside.remove()
    (out / SUMMARY).write_json(summary)


def _move(source: Location, target: Location) -> None:
    if source.exists():
        target.parent.make_folder()
        source.filesystem.move(source.path, target.path)


def _replace_without_renaming(source: Location, target: Location) -> None:
    if source.info().is_file:
        source.copy_to(target)
        return
    target.remove()
    # Readers take _SUCCESS as the sign of a complete table.
    for child in sorted(source.children(), key=lambda child: child.name == "_SUCCESS"):
        child.copy_to(target / child.name)
