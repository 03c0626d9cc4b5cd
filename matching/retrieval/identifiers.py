"""Looks up barcodes and part numbers across the whole catalog."""

from collections.abc import Sequence

import numpy as np

from matching.barcodes import gtin_keys
from matching.catalog import Catalog
from matching.compiled import Array, Records
from matching.records import Listing
from matching.retrieval.pins import SAME_GTIN, SAME_MPN, PinsByListing, pin
from matching.retrieval.succession import GONE, Succession
from matching.text import marks

_MOST_SHARING = 12
"""A code on more products than this is a placeholder, and identifies none of them."""


class _Lookup:
    def __init__(self, codes: Array, rows: Array) -> None:
        order = np.lexsort((rows, codes))
        self.codes, self.rows = codes[order], rows[order]

    def is_placeholder(self, codes: Array) -> Array:
        holders: Array = self.codes.searchsorted(codes, "right") - self.codes.searchsorted(codes)
        return holders > _MOST_SHARING

    def pin_holders(self, listings: Array, codes: Array, evidence: int, pins: PinsByListing) -> None:
        starts, stops = self.codes.searchsorted(codes), self.codes.searchsorted(codes, "right")
        held = (starts < stops) & (stops - starts <= _MOST_SHARING)
        for listing, start, stop in np.column_stack([listings, starts, stops])[held].tolist():
            for row in self.rows[start:stop].tolist():
                pin(pins, listing, row, evidence)


class Identifiers:
    def __init__(
        self, catalog: Catalog, records: Records, changes: Succession, earlier: "Identifiers | None"
    ) -> None:
        mpn_hashes = records["mpn"]
        places, barcodes = _barcodes([catalog.products[row].gtin for row in changes.fresh.tolist()])
        rows = changes.fresh[places]
        if earlier:
            moved = changes.moved[earlier._by_gtin.rows]
            rows = np.append(rows, moved[moved != GONE])
            barcodes = np.append(barcodes, earlier._by_gtin.codes[moved != GONE])
        self._by_gtin: _Lookup = _Lookup(barcodes, rows)
        self._by_mpn = _Lookup(mpn_hashes[mpn_hashes != 0], np.flatnonzero(mpn_hashes))
        records["marks"] &= ~marks.GTIN  # Records of an earlier catalog come with its marks.
        records["marks"][self._by_gtin.rows[~self._by_gtin.is_placeholder(self._by_gtin.codes)]] |= marks.GTIN

    def pin_products(self, listings: Sequence[Listing], records: Records, pins: PinsByListing) -> None:
        """Pin the products that share a code with a listing, and mark the listings that have a barcode."""
        with_gtin, barcodes = _barcodes([listing.gtin for listing in listings])
        if len(with_gtin):
            records["marks"][with_gtin[~self._by_gtin.is_placeholder(barcodes)]] |= marks.GTIN
            self._by_gtin.pin_holders(with_gtin, barcodes, SAME_GTIN, pins)
        with_mpn = records["mpn"].nonzero()[0]
        if len(with_mpn):
            self._by_mpn.pin_holders(with_mpn, records["mpn"][with_mpn], SAME_MPN, pins)


def _barcodes(texts: Sequence[str | None]) -> tuple[Array, Array]:
    """The position and the number of each usable barcode."""
    found = [(at, key) for at, text in enumerate(texts) if text for key in gtin_keys(text)]
    positions, keys = np.array(found, np.int64).reshape(-1, 2).T
    return positions, keys
