"""Many short lists in one array, each known by its start and its size."""

import numpy as np

from matching.compiled import Array, kernel


def starts_of(sizes: Array) -> Array:
    starts: Array = (sizes.cumsum(dtype=np.int64) - sizes).astype(np.int32)
    return starts


def positions_in(starts: Array, sizes: Array) -> Array:
    """The positions in each stretch, one stretch after another."""
    positions: Array = np.repeat(starts - starts_of(sizes), sizes) + np.arange(int(sizes.sum()))
    return positions


def gather(values: Array, starts: Array, sizes: Array) -> Array:
    """The stretches of `values`, one after another. `starts` is rewritten to point into the result."""
    gathered = np.empty(sizes.sum(dtype=np.int64), values.dtype)
    _copy_stretches(values.view(np.int32), starts, sizes, gathered.view(np.int32))
    return gathered


@kernel
def _copy_stretches(values: Array, starts: Array, sizes: Array, into: Array) -> None:
    used = 0
    for at in range(len(starts)):
        for offset in range(sizes[at]):
            into[used + offset] = values[starts[at] + offset]
        starts[at] = used
        used += sizes[at]
