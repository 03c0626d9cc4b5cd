"""Which products two versions of a catalog share, so that the work done on them need not be done again."""

from typing import NamedTuple

import numpy as np

from matching.catalog import Catalog
from matching.compiled import Array

GONE = -1


class Succession(NamedTuple):
    moved: Array
    """For each earlier row, its row now, or GONE. Those that stay keep their order."""
    fresh: Array
    """The rows of the products that are new or changed."""


def all_fresh(rows: int) -> Succession:
    return Succession(np.empty(0, np.int32), np.arange(rows))


def succession(earlier: Catalog | None, catalog: Catalog) -> Succession:
    """Only the very same object counts as unchanged. Comparing a million by value would take seconds."""
    if earlier is None:
        return all_fresh(len(catalog))
    _, was, stays = np.intersect1d(
        earlier.addresses, catalog.addresses, assume_unique=True, return_indices=True
    )
    moved, is_fresh = np.full(len(earlier), GONE, np.int32), np.ones(len(catalog), np.bool_)
    moved[was], is_fresh[stays] = stays, False
    return Succession(moved, is_fresh.nonzero()[0])
