"""Look-ups, joins and groups on flat arrays, which stand in for Python loops over rows."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Reals = NDArray[np.float64]


def numbers(array: pa.Array) -> Numbers:
    return np.asarray(array, dtype=np.int64)


def codes(values: Numbers | pa.Array) -> tuple[Numbers, Any]:
    """Each value's position among the distinct values, and those, in order of first appearance."""
    # pandas hashes numbers twice as fast as Arrow does.
    if isinstance(values, np.ndarray):
        return pd.factorize(values)
    encoded = pc.dictionary_encode(values)
    return numbers(encoded.indices), encoded.dictionary


def look_up(keys: Numbers | pa.Array, distinct: Numbers | pa.Array) -> Numbers:
    """Each key's position among the `distinct` values, or -1."""
    if isinstance(keys, np.ndarray):
        return pd.Index(distinct, copy=False).get_indexer(pd.Index(keys, copy=False))
    return numbers(pc.index_in(keys, value_set=distinct).fill_null(-1))


def is_in(keys: Numbers, table: Numbers) -> Flags:
    return pd.Index(keys, copy=False).isin(table)


def first_seen(values: Numbers) -> Flags:
    return ~pd.Index(values, copy=False).duplicated()


def bounds_of(sizes: NDArray[Any]) -> Numbers:
    """Where each of these runs starts, and where the last ends."""
    bounds = np.zeros(len(sizes) + 1, dtype=np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def ranges(starts: Numbers, sizes: Numbers) -> Numbers:
    """`range(start, start + size)` for each pair, end to end."""
    bounds = bounds_of(sizes)
    return np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])


def join(keys: Numbers, table: Numbers, most: int | None = None) -> tuple[Numbers, Numbers]:
    """The positions in `keys` and in `table` of equal values, leaving out values with over `most` entries."""
    code, distinct = codes(table)
    sizes = np.bincount(code)
    starts = bounds_of(sizes)
    if most is not None:
        sizes[sizes > most] = 0
    block = look_up(keys, distinct)
    found = np.flatnonzero(block >= 0)
    block = block[found]
    order = np.argsort(code, kind="stable")
    return np.repeat(found, sizes[block]), order[ranges(starts[block], sizes[block])]


def opens(*columns: Numbers) -> Flags:
    """Whether each row differs from the one before it."""
    return np.logical_or.reduce([np.diff(column, prepend=-1) != 0 for column in columns])


def highest(group: Numbers, scores: NDArray[Any]) -> Flags:
    """Whether each score is the highest of its group. Groups are ascending."""
    first = opens(group)
    return scores == np.maximum.reduceat(scores, np.flatnonzero(first))[np.cumsum(first) - 1]


def first_of(group: Numbers, wanted: Flags) -> Numbers:
    """The position of each group's first wanted row, for the groups that have one."""
    rows = np.flatnonzero(wanted)
    return rows[opens(group[rows])]


def as_lists(group: Numbers, groups: int, values: pa.Array) -> pa.ListArray:
    """A list of values for each of the groups, which are ascending."""
    return pa.ListArray.from_arrays(bounds_of(np.bincount(group, minlength=groups)).astype(np.int32), values)


def whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
