"""A set of 32-bit hashes that compiled code finds its way in with about two memory reads."""

from typing import NamedTuple

import numpy as np

from matching.compiled import Array, compiled


class SortedKeys(NamedTuple):
    keys: Array
    directory: Array
    """Where the keys with each value of the leading bits start."""
    shift: int


def sorted_keys(keys: Array) -> SortedKeys:
    """Index `keys`, which are ascending and well spread."""
    bits = max(len(keys).bit_length(), 1)
    directory = np.zeros((1 << bits) + 1, np.int32)
    np.cumsum(np.bincount(keys >> (32 - bits), minlength=1 << bits), out=directory[1:])
    return SortedKeys(np.array(keys, np.uint32), directory, 32 - bits)


@compiled
def position_of(known: SortedKeys, key: int) -> int:
    """The key's position, or -1."""
    bucket = key >> known.shift
    for position in range(known.directory[bucket], known.directory[bucket + 1]):
        if known.keys[position] == key:
            return position
    return -1
