"""A file's format, and its text in blocks that several tasks can share out."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import polars as pl
import webencodings

from clickalign.config.sources import Source
from clickalign.errors import UserError
from clickalign.formats.packed import COMPRESSED, chunks_of, members
from clickalign.storage import Location

BLOCK_BYTES = 1 << 22
HEAD_BYTES = 1 << 17
MAX_LINE = 1 << 24
MAX_LINES_IN_RECORD = 200
UNDECODED = "\ufdd0"
"""Stands for bytes outside the encoding. It is a noncharacter, where U+FFFD also occurs in good text."""

BAD_ENCODING = "malformed: bytes outside the encoding"
TOO_LONG = "malformed: line too long"
TABLES = ("csv", "json", "parquet", "xlsx", "feed")
_FORMATS = {
    "csv": ("csv", "tsv", "tab", "txt", "psv"),
    "json": ("json", "jsonl", "ndjson"),
    "parquet": ("parquet", "pq"),
    "xlsx": ("xlsx", "xlsm"),
    "feed": ("xml", "rss", "atom"),
    "ntriples": ("nt", "nq"),
    "turtle": ("ttl", "trig", "n3"),
    "html": ("html", "htm", "xhtml"),
    "warc": ("warc",),
    "jsonld": ("jsonld",),
}
codecs.register_error("mark", lambda error: (UNDECODED, error.end))


@dataclass(frozen=True)
class Share:
    """One task's part of a file: every `count`-th block, from block `index`."""

    index: int = 0
    count: int = 1
    block_bytes: int = BLOCK_BYTES

    def holds(self, block: int) -> bool:
        return block % self.count == self.index


@dataclass(frozen=True)
class Reader:
    """A file whose layout is settled, and the way to read a share of it on any machine."""

    file: Location
    read: Callable[[Share], Iterator[pl.DataFrame]]
    divisible: bool = True


def files_of(source: Source) -> list[Location]:
    """A folder of saved pages also holds their images and scripts, which are passed over."""
    files = []
    for path in source.path:
        found = [each for file in Location.of(path).files() for each in _unzipped(file)]
        pages = [file for file in found if format_by_name(file) == "html"]
        files += [file for file in found if not pages or format_by_name(file) in ("html", "warc", "jsonld")]
    return list(dict.fromkeys(files))


def _unzipped(file: Location) -> list[Location]:
    """Of an archive, the members that have a known format, such as the table beside its pictures."""
    if not file.name.lower().endswith(".zip"):
        return [file]
    inside = members(file)
    if not inside:
        raise UserError(f"{file} holds no file. Export it again.")
    return [member for member in inside if format_by_name(member)] or inside


def format_by_name(file: Location) -> str | None:
    extension = COMPRESSED.sub("", file.name.lower()).rpartition(".")[2]
    return next((name for name, extensions in _FORMATS.items() if extension in extensions), None)


def format_of(file: Location, source: Source) -> str:
    """The format that the name gives, or for JSON the one that its first records show."""
    name = format_by_name(file)
    if name is None:
        known = ", ".join(f".{extensions[0]}" for extensions in _FORMATS.values())
        raise UserError(
            f"The name of {file} shows no format that can be read ({known}). "
            "Export or unpack it to one of them, or set the source's format."
        )
    if name != "json":
        return name
    start = head(file, source.encoding)
    if re.search(r'"type"\s*:\s*"item"', start) and re.search(r'"(claims|labels)"\s*:\s*\{', start):
        return "wikidata"
    if re.search(r'"@(context|graph)"\s*:', start):
        return "jsonld"
    return "json"


def _decoded(file: Location, encoding: str, size: int) -> Iterator[str]:
    yield from webencodings.iter_decode(chunks_of(file, size), encoding, "mark")[0]


def head(file: Location, encoding: str, lines: int = 0) -> str:
    """The file's start, which goes on where long lines leave it short of that many `lines`."""
    text = ""
    for chunk in _decoded(file, encoding, HEAD_BYTES):
        text += chunk
        if len(text) > BLOCK_BYTES or max(text.count("\n"), text.count("\r")) >= lines:
            break
    if re.match(r"(?:[^\0]\0){8}|(?:\0[^\0]){8}", text):
        raise UserError(
            f"{file} is not {encoding} text, and looks like UTF-16. Save it as UTF-8, "
            f"or set the source's encoding to {'utf-16be' if text[0] == chr(0) else 'utf-16le'}."
        )
    return text


def wrong_encoding(place: str, encoding: str) -> UserError:
    return UserError(
        f"{place}, is not {encoding} text. Save the file as UTF-8, "
        "or set the source's encoding (Excel on Windows often writes windows-1252)."
    )


def whole_text(file: Location, encoding: str) -> str:
    return "".join(_decoded(file, encoding, BLOCK_BYTES))


def line_blocks(file: Location, encoding: str, share: Share, quoted: bool = False) -> Iterator[pl.DataFrame]:
    """The share's lines, as `line` (counted from 1) and `text`.

    Every task streams the whole file and parses only its own blocks. That divides compressed files as well
    as plain ones and keeps line numbers exact. With `quoted`, a block does not end inside quotes.
    """
    first = 1
    for number, block in enumerate(_blocks(_decoded(file, encoding, share.block_bytes), quoted)):
        if share.holds(number):
            lines = pl.Series("text", [block]).str.split("\n").explode().to_frame()
            yield lines.with_row_index("line").with_columns(pl.col("line").cast(pl.Int64) + first)
        first += block.count("\n") + 1


def _blocks(chunks: Iterator[str], quoted: bool) -> Iterator[str]:
    rest, held = "", ""
    for chunk in chunks:
        chunk, held = held + chunk, "\r" if chunk.endswith("\r") else ""
        if "\r" in chunk:
            chunk = chunk.removesuffix(held).replace("\r\n", "\n").replace("\r", "\n")
        if len(rest) > MAX_LINE and "\n" not in chunk:
            continue
        rest += chunk
        end = _record_end(rest) if quoted else rest.rfind("\n")
        if end >= 0:
            yield rest[:end]
            rest = rest[end + 1 :]
    if rest:
        yield rest


def _record_end(text: str) -> int:
    """The last line break outside quotes. A stray quote hides those, and then the last of all serves."""
    last = end = text.rfind("\n")
    quotes = text.count('"', 0, max(end, 0))
    for _ in range(MAX_LINES_IN_RECORD):
        if end < 0 or quotes % 2 == 0:
            return end
        previous = text.rfind("\n", 0, end)
        quotes -= text.count('"', previous + 1, end)
        end = previous
    return last


def line_fault() -> pl.Expr:
    """Why a line of `line_blocks` cannot be used, else null."""
    text = pl.col("text")
    return (
        pl.when(text.str.len_bytes() > MAX_LINE)
        .then(pl.lit(TOO_LONG))
        .when(text.str.contains(UNDECODED, literal=True))
        .then(pl.lit(BAD_ENCODING))
    )
