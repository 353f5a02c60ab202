"""Compressed files and the members of .zip archives. One that would unpack to a huge size is refused."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

import pyarrow as pa
import pyarrow.fs as pafs
from fsspec.implementations.zip import ZipFileSystem

from clickalign.errors import UserError
from clickalign.storage import Location

COMPRESSED = re.compile(r"\.(gz|bz2|zst|lz4)$")
MAX_RATIO = 200
"""Real tables shrink 3 to 50 times."""
ALWAYS_UNPACKED = 100 << 20
_PROBED_BYTES = 1 << 18
_PASSED_OVER = re.compile(r"(?:^|/)(?:[._]|readme|licen[cs]e)", re.IGNORECASE)


@dataclass(frozen=True, order=True)
class Member(Location):
    """A file in a .zip archive. Its `uri` goes on from the archive's, as if that were a folder."""

    archive: Location

    @property
    def filesystem(self) -> pafs.FileSystem:
        return pafs.PyFileSystem(pafs.FSSpecHandler(_archive(self.archive, self.archive.info().mtime_ns)))

    @property
    def path(self) -> str:
        return self.uri.removeprefix(f"{self.archive}/")

    def fingerprint(self) -> str:
        return f"{self.archive.fingerprint()}/{self.path}"


@lru_cache(maxsize=4)
def _archive(file: Location, changed: int | None) -> ZipFileSystem:
    return ZipFileSystem(file.filesystem.open_input_file(file.path))


def members(file: Location) -> list[Location]:
    """The files of an archive, less hidden ones and its notes."""
    names = sorted(entry.filename for entry in zip_entries(file) if not entry.is_dir())
    return [Member(f"{file}/{name}", file) for name in names if not _PASSED_OVER.search(name)]


def zip_entries(file: Location) -> list[zipfile.ZipInfo]:
    """A workbook is an archive too. No entry can yield more than the size that it states."""
    with reading(file), file.filesystem.open_input_file(file.path) as stream:
        entries = zipfile.ZipFile(stream).infolist()
        _check_ratio(file, stream.size(), sum(entry.file_size for entry in entries))
    if any(entry.flag_bits & 1 for entry in entries):
        raise UserError(f"{file} has a password. Unpack it first.")
    return entries


@contextmanager
def reading(file: Location) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, NotImplementedError, pa.ArrowInvalid, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"{file} cannot be read: {error}. Check that it is whole and readable.") from error


@contextmanager
def opened(file: Location) -> Iterator[pa.NativeFile]:
    """The unpacked content. The start is tried first, so that a small file that is huge is refused at once."""
    with reading(file):
        if packing := COMPRESSED.search(file.name.lower()):
            _probe(file, packing[1])
        with file.filesystem.open_input_stream(file.path, packing and _codec(packing[1])) as stream:
            yield stream


def chunks_of(file: Location, size: int) -> Iterator[bytes]:
    with opened(file) as stream:
        packed, unpacked = file.info().size, 0
        while chunk := stream.read(size):
            unpacked += len(chunk)
            _check_ratio(file, packed, unpacked)
            yield chunk


def _codec(extension: str) -> str:
    return {"gz": "gzip", "zst": "zstd"}.get(extension, extension)


def _probe(file: Location, extension: str) -> None:
    with file.filesystem.open_input_file(file.path) as raw:
        stream, unpacked = pa.CompressedInputStream(raw, _codec(extension)), 0
        while chunk := stream.read(_PROBED_BYTES):
            unpacked += len(chunk)
            _check_ratio(file, raw.tell(), unpacked)
            if raw.tell() > _PROBED_BYTES and unpacked < MAX_RATIO * raw.tell():
                return


def _check_ratio(file: Location, packed: int, unpacked: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED, MAX_RATIO * packed):
        raise UserError(
            f"{file} unpacks to over {ALWAYS_UNPACKED >> 20} MB and over {MAX_RATIO} times its size, "
            "which no usual export does. If it is what you meant, unpack it first."
        )
