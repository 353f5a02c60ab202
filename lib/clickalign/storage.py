"""Files by path or URI, for the driver and for Python code on executors."""

import fnmatch
import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.fs as pafs
import pyarrow.parquet as pq
import xxhash

from clickalign.errors import UserError
from clickalign.uris import is_remote, local_path, spelled_out

ROWS_PER_BATCH = 500_000
HASHED_BYTES = 2**22
# A file system's clock ticks coarsely, so a file this young may change again under the same times.
SETTLED_SECONDS = 2
known_fingerprints: dict[str, tuple[str, str]] = {}
"""For each local file, its state when it was hashed, and the hash. A run keeps them for the next."""


@cache
def _remote(scheme: str, authority: str) -> pafs.FileSystem:
    try:
        if scheme == "hdfs" and not authority:
            return pafs.HadoopFileSystem("default", 0)
        return pafs.FileSystem.from_uri(f"{'s3' if scheme == 's3a' else scheme}://{authority}/")[0]
    except (OSError, ValueError) as error:
        mend = (
            "It needs Hadoop's client: set JAVA_HOME, HADOOP_HOME and CLASSPATH."
            if scheme == "hdfs"
            else "Check the bucket."
        )
        cause = str(error).partition("\n")[0]
        raise UserError(f"{scheme}://{authority} cannot be opened: {cause}. {mend}") from error


@dataclass(frozen=True, order=True)
class Location:
    """A file or folder: an absolute local path, or a URI that both Spark and pyarrow understand."""

    uri: str

    @staticmethod
    def of(path: str | Path) -> Location:
        return Location(spelled_out(path) if is_remote(path) else str(local_path(path).absolute()))

    def __truediv__(self, name: str) -> Location:
        return Location(f"{self.uri}/{name}")

    def __str__(self) -> str:
        return self.uri

    @property
    def name(self) -> str:
        return self.uri.rsplit("/", 1)[-1]

    @property
    def parent(self) -> Location:
        return Location(self.uri.rsplit("/", 1)[0] or "/")

    @property
    def is_local(self) -> bool:
        return "://" not in self.uri

    @property
    def spark_uri(self) -> str:
        """The spelling for Spark's readers, which take glob characters in a name as a pattern."""
        return re.sub(r"([\\*?\[\]{}])", r"\\\1", self.hadoop_uri)

    @property
    def hadoop_uri(self) -> str:
        """With a scheme, since a cluster reads a bare path from its default file system. Hadoop's S3 is s3a."""
        return f"file://{self.uri}" if self.is_local else re.sub(r"^s3:", "s3a:", self.uri)

    @property
    def filesystem(self) -> pafs.FileSystem:
        return pafs.LocalFileSystem() if self.is_local else _remote(*self._parts()[:2])

    @property
    def path(self) -> str:
        """The spelling for `filesystem`."""
        if self.is_local:
            return self.uri
        scheme, authority, rest = self._parts()
        return f"/{rest}" if scheme == "hdfs" else f"{authority}/{rest}".rstrip("/")

    def _parts(self) -> tuple[str, str, str]:
        scheme, _, address = self.uri.partition("://")
        authority, _, rest = address.partition("/")
        return scheme, authority, rest

    def info(self) -> pafs.FileInfo:
        try:
            return self.filesystem.get_file_info(self.path)
        except OSError as error:
            raise UserError(f"{self} cannot be reached: {error}") from error

    def exists(self) -> bool:
        return self.info().type != pafs.FileType.NotFound

    def children(self) -> list[Location]:
        listing = self.filesystem.get_file_info(pafs.FileSelector(self.path, allow_not_found=True))
        return sorted(self / entry.base_name for entry in listing)

    def files(self) -> list[Location]:
        """This file, the files below this folder, or those that this glob matches; hidden ones left out."""
        found = list(self._visible_files())
        if not found:
            raise UserError(f"{self} does not exist or holds no file. Check the path.")
        return found

    def _visible_files(self) -> Iterator[Location]:
        for match in self._matches():
            if match.info().is_file:
                yield match
                continue
            for child in match.children():
                if not child.name.startswith((".", "_")):
                    yield from child._visible_files()

    def _matches(self) -> list[Location]:
        if self.exists():
            return [self]
        if not re.search(r"[*?\[]", self.uri):
            return []
        folders = [folder for folder in self.parent._matches() if not folder.info().is_file]
        return [c for folder in folders for c in folder.children() if fnmatch.fnmatch(c.name, self.name)]

    def open(self) -> pa.NativeFile:
        """A stream of the content, decompressed when the name ends in .gz, .bz2, .lz4 or .zst."""
        return self.filesystem.open_input_stream(self.path)

    def fingerprint(self) -> str:
        """Changes when the file's content does, whatever its size and time of change say.

        A local file is hashed again only when its inode has changed, which no tool can hide.
        """
        if not self.is_local:
            return self._content_hash()
        status = Path(self.uri).stat()
        state = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        known_state, known = known_fingerprints.get(self.uri, (None, ""))
        if known_state == state:
            return known
        settled = time.time() - status.st_ctime > SETTLED_SECONDS
        found = self._content_hash()
        if settled:
            known_fingerprints[self.uri] = state, found
        return found

    def _content_hash(self) -> str:
        """An object store's own tag of the content saves the download."""
        digest = xxhash.xxh3_128()
        with self.filesystem.open_input_stream(self.path, compression=None) as stream:
            tags = [tag for name, tag in stream.metadata().items() if name.lower() == "etag"]
            for block in tags or iter(partial(stream.read, HASHED_BYTES), b""):
                digest.update(block)
        return digest.hexdigest()

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def write_bytes(self, content: bytes) -> None:
        self.parent.make_folder()
        with self.filesystem.open_output_stream(self.path, compression=None) as stream:
            stream.write(content)

    def read_json(self) -> Any:
        return json.loads(self.read_bytes())

    def write_json(self, content: Any) -> None:
        self.replace_bytes(json.dumps(content, indent=1, ensure_ascii=False).encode(errors="replace"))

    def replace_bytes(self, content: bytes) -> None:
        """Written under another name first, so a reader never sees half of it."""
        draft = self.parent / f".{self.name}.draft"
        draft.write_bytes(content)
        self.filesystem.move(draft.path, self.path)

    def read_table(self) -> pa.Table:
        return pq.read_table(self.path, filesystem=self.filesystem)

    def read_batches(self, columns: list[str] | None) -> Iterator[pa.RecordBatch]:
        """Of this Parquet file or table, one at a time."""
        for part in self.files():
            with pq.ParquetFile(part.path, filesystem=self.filesystem) as parquet:
                yield from parquet.iter_batches(ROWS_PER_BATCH, columns=columns, use_threads=False)

    def read_schema(self) -> pa.Schema:
        """Of the Parquet table in this folder."""
        return pq.read_schema(self.files()[0].path, filesystem=self.filesystem)

    def count_rows(self) -> int:
        return sum(pq.read_metadata(part.path, filesystem=self.filesystem).num_rows for part in self.files())

    def make_folder(self) -> None:
        self.filesystem.create_dir(self.path)

    def remove(self) -> None:
        if self.info().is_file:
            self.filesystem.delete_file(self.path)
        elif self.exists():
            # Some object stores go on listing a folder that they have deleted.
            with suppress(FileNotFoundError):
                self.filesystem.delete_dir(self.path)

    def copy_to(self, target: Location) -> None:
        if not self.info().is_file:
            for child in self.children():
                # Hadoop's checksum files would stop other readers of a Parquet folder.
                if not child.name.endswith(".crc"):
                    child.copy_to(target / child.name)
            return
        target.parent.make_folder()
        if self.filesystem.equals(target.filesystem):
            # An object store then copies without sending the bytes through the driver.
            self.filesystem.copy_file(self.path, target.path)
        else:
            pafs.copy_files(self.path, target.path, self.filesystem, target.filesystem)
