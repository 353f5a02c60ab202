"""Telling cheaply whether a model folder has changed."""

from pathlib import Path

from clickalign.model.files import Read
from clickalign.model.fixes import FIXES_FILE
from clickalign.model.manifest import MANIFEST
from clickalign.uris import is_remote, local_path


def reader(path: str | Path) -> Read:
    """A URI needs pyarrow, which a server may do without."""
    if not is_remote(path):
        return lambda name: (local_path(path) / name).read_bytes()
    from clickalign.storage import Location

    return lambda name: (Location.of(path) / name).read_bytes()


def stamp_of(path: str | Path) -> tuple[bytes | None, ...]:
    """Differs from an earlier stamp after a publish, a rollback or a fix. Take it before loading the model."""
    read = reader(path)

    def content(name: str) -> bytes | None:
        try:
            return read(name)
        except OSError:
            return None

    return content(MANIFEST), content(FIXES_FILE)
