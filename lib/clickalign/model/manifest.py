"""`model.json`: the model's format, its settings, and a checksum of every other file."""

import hashlib
import json
from typing import Any

from clickalign.errors import UserError
from clickalign.model.files import FORMAT_VERSION, Files, Read, dump_json
from clickalign.model.migration import migrated_files, migrated_speech

MANIFEST = "model.json"
_MEND = "Copy the whole folder again, or write it anew with `clickalign run`."


def with_manifest(files: Files, settings: dict[str, Any]) -> Files:
    checksums = {name: _checksum(content) for name, content in sorted(files.items())}
    header = json.loads(dump_json({"format": FORMAT_VERSION, **settings, "files": checksums}))
    return files | {MANIFEST: dump_json(header | {"checksum": _checksum(dump_json(header))})}


class ModelFolder:
    """Gives only files that are as they were written: CRFsuite and the tries may crash on any others."""

    def __init__(self, read: Read, place: object = "The model") -> None:
        self._read, self.place = read, place
        try:
            self.header: dict[str, Any] = json.loads(read(MANIFEST))
            version = int(self.header["format"])
        except OSError as error:
            raise UserError(
                f"{place} is no clickalign model: it has no readable {MANIFEST}. A run writes DIR/model."
            ) from error
        except (ValueError, TypeError, KeyError) as error:
            raise self._damaged(f"{MANIFEST} is not the JSON that a run writes") from error
        if version > FORMAT_VERSION:
            raise UserError(
                f"{place} has format {version}, and this clickalign reads up to {FORMAT_VERSION}. "
                "Upgrade clickalign."
            )
        if self.header.pop("checksum", None) != _checksum(dump_json(self.header)):
            raise self._damaged(f"{MANIFEST} does not match its checksum")
        self._migrated: Files = {}
        if version == 1:
            self.header["speech"] = migrated_speech(self.header["speech"])
            self._migrated = migrated_files(self.read)

    def read(self, name: str) -> bytes:
        if name in self._migrated:
            return self._migrated[name]
        try:
            content = self._read(name)
        except OSError as error:
            raise self._damaged(f"{name} is missing or cannot be read") from error
        if _checksum(content) != self.header["files"].get(name):
            raise self._damaged(f"{name} does not match its checksum")
        return content

    def read_unlisted(self, name: str) -> bytes | None:
        """A file that people may add, and so has no checksum."""
        try:
            return self._read(name)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise UserError(f"{self.place}/{name} cannot be read: {error}") from error

    def _damaged(self, cause: str) -> UserError:
        return UserError(f"{self.place} is damaged: {cause}. {_MEND}")


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
