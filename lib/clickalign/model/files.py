"""How the model's parts are stored: JSON and plain arrays, never pickles."""

import io
import json
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

FORMAT_VERSION = 2

Files = dict[str, bytes]
Read = Callable[[str], bytes]
"""Gives the content of a file in the model folder by its name."""
Arrays = dict[str, NDArray[Any]]


def dump_json(content: Any) -> bytes:
    return json.dumps(content, ensure_ascii=False, default=sorted).encode()


def dump_arrays(arrays: Arrays) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def load_arrays(content: bytes) -> Arrays:
    return dict(np.load(io.BytesIO(content), allow_pickle=False))
