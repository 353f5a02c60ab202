"""Telling a URI from a path, with no heavy import."""

import re
from pathlib import Path

from clickalign.errors import UserError

SCHEMES = ("s3a", "s3", "gs", "hdfs")
_URI = re.compile(
    r"(?P<scheme>[A-Za-z][A-Za-z0-9+.-]+):(?://(?P<authority>[^/]*)|(?=/))(?P<path>.*)", re.DOTALL
)
_MOUNT = "Mount the container on every machine, and give that path."
_INSTEAD = {
    "dbfs": "On Databricks, give the path under /Volumes or /dbfs.",
    **dict.fromkeys(("abfs", "abfss", "wasb", "wasbs"), _MOUNT),
    **dict.fromkeys(("http", "https"), "Download the file, and give its path."),
}


def spelled_out(place: str | Path) -> str:
    """A path, or a URI with "://". Raises `UserError` for a scheme that both Spark and pyarrow cannot open.

    >>> spelled_out("file:/data/log"), spelled_out("hdfs:/data/log/"), spelled_out("logs/12:30.tsv")
    ('/data/log', 'hdfs:///data/log', 'logs/12:30.tsv')
    """
    if not (uri := _URI.fullmatch(str(place))):
        return str(place)
    scheme, authority, path = uri["scheme"].lower(), uri["authority"] or "", uri["path"]
    if scheme == "file":
        if authority not in ("", "localhost"):
            raise UserError(
                f'{place} names the host "{authority}". Give a path, or file:///an/absolute/path.'
            )
        return path or "/"
    if scheme not in SCHEMES:
        instead = _INSTEAD.get(scheme, f"Give a path, or a URI of {', '.join(SCHEMES)}.")
        raise UserError(f"{scheme}:{'//' if authority else '/'} cannot be used. {instead}")
    if not authority and scheme != "hdfs":
        raise UserError(f"{place} names no bucket. Write {scheme}://bucket/path.")
    return f"{scheme}://{authority}{path.rstrip('/')}"


def is_remote(place: str | Path) -> bool:
    return bool(_URI.fullmatch(spelled_out(place)))


def local_path(place: str | Path) -> Path:
    """For what only this machine's disk can hold, so that a URI never becomes a folder named "s3:"."""
    if is_remote(place):
        raise UserError(f"{place} is not on this machine. Give a local path here.")
    return Path(spelled_out(place)).expanduser()
