"""Products that must, or must not, be among a listing's candidates, whatever the search finds."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from matching.compiled import Array

# Why a product is a candidate. Where two apply, the later one holds.
RETRIEVED, ASKED, SAME_MPN, SAME_GTIN, SETTLED, EXCLUDED = range(6)

PinsByListing = dict[int, dict[int, int]]
"""For a listing's number, the evidence about each row."""


class Pins(NamedTuple):
    starts: Array
    rows: Array
    evidence: Array


def pin(pins: PinsByListing, listing: int, row: int, evidence: int) -> None:
    rows = pins.setdefault(listing, {})
    rows[row] = max(evidence, rows.get(row, RETRIEVED))


def as_arrays(pins: Mapping[int, Mapping[int, int]], listings: int) -> Pins:
    starts = np.zeros(listings + 1, np.int64)
    rows: list[int] = []
    evidence: list[int] = []
    for listing in sorted(pins):
        starts[listing + 1] = len(pins[listing])
        rows += pins[listing]
        evidence += pins[listing].values()
    return Pins(starts.cumsum(), np.array(rows, np.int32), np.array(evidence, np.uint8))
