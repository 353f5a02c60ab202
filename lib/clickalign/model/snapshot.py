"""One model's files, read from a folder in which a publish may be replacing them."""

import hashlib
import json
from contextlib import suppress

from clickalign.model.files import Files, Read
from clickalign.model.manifest import MANIFEST

INCOMING = ".incoming"
"""Holds the whole new model for as long as the files beside it are a mixture of old and new."""


def snapshot(read: Read) -> Read:
    """Gives the old model or the new one. What no manifest lists, or a damaged folder holds, is read as it is."""
    tried = None
    while (manifest := _manifest(read)) != tried:
        if files := listed_files(read) or listed_files(lambda name: read(f"{INCOMING}/{name}")):
            return lambda name: files[name] if name in files else read(name)
        # Both can fail when a publish ends meanwhile, and then the manifest has changed.
        tried = manifest
    return read


def listed_files(read: Read) -> Files | None:
    """The files that the manifest lists, and then the manifest. None unless they are all as it says."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        manifest = read(MANIFEST)
        checksums = json.loads(manifest)["files"]
        files = {name: read(name) for name in checksums if not name.startswith("/") and ".." not in name}
        if {name: hashlib.sha256(content).hexdigest() for name, content in files.items()} == checksums:
            return files | {MANIFEST: manifest}
    return None


def _manifest(read: Read) -> bytes:
    try:
        return read(MANIFEST)
    except OSError:
        return b""
