"""The version of the code, as stored results go by it."""

import hashlib
from functools import cache

from clickalign.config.loading import PACKAGE


@cache
def package_digest() -> str:
    """Of every file in the package, so that no change of code or word lists leaves a stale result."""
    files = sorted(file for file in PACKAGE.rglob("*") if file.is_file() and file.suffix != ".pyc")
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
