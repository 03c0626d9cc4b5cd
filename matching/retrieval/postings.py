"""For each term, the rows that have it."""

from typing import NamedTuple

import numpy as np

from matching.compiled import Array, int64, kernel
from matching.keys import SortedKeys, sorted_keys
from matching.retrieval.stock import Stock
from matching.retrieval.succession import GONE, Succession
from matching.retrieval.terms import most_terms, write_terms
from matching.text.documents import Documents, document

_BEYOND = 1 << 32
"""Above every term and every row."""


class Postings(NamedTuple):
    terms: SortedKeys
    starts: Array
    """Where each term's rows start. One more term, with no rows, stands for any that the catalog lacks."""
    rows: Array


def invert(stock: Stock, changes: Succession, earlier: Postings | None) -> Postings:
    """The `earlier` postings of the products that stay, merged with those of the fresh ones."""
    # Terms and rows are packed into one number each, so that a single sort groups them.
    room = most_terms(stock.records)[changes.fresh]
    entries, buffer, count = np.empty(room.sum() + 1, np.uint64), np.empty(room.max(initial=1), np.int64), 0
    for rows, part, places in stock.parts(changes.fresh):
        count += _write_entries(part, places, rows, buffer, entries[count:])
    entries[:count].sort()

    # In a first build the rows overwrite the entries that have been read, which halves the memory.
    memory = np.empty((len(earlier.rows) + count) // 2 + 1, np.uint64) if earlier else entries
    earlier = earlier or Postings(sorted_keys(np.empty(0)), np.zeros(2, np.int32), np.empty(0, np.int32))
    most = len(earlier.starts) + count
    keys, starts = np.empty(most, np.uint32), np.empty(most, np.int32)
    terms = _merge(earlier, changes.moved, entries[:count], keys, starts, memory.view(np.int32))
    memory.resize(starts[terms] // 2 + 1, refcheck=False)
    return Postings(sorted_keys(keys[:terms]), starts[: terms + 2].copy(), memory.view(np.int32))


@kernel
def _write_entries(products: Documents, places: Array, rows: Array, terms: Array, entries: Array) -> int:
    count = 0
    for at in range(len(rows)):
        for key in terms[: write_terms(document(products, places[at]), terms)]:
            entries[count] = (key << 32) | rows[at]
            count += 1
    return count


@kernel
def _merge(earlier: Postings, moved: Array, entries: Array, keys: Array, starts: Array, rows: Array) -> int:
    """Fill `keys`, `starts` and `rows`, and return the number of terms."""
    terms = used = old = at = 0
    old_terms = len(earlier.starts) - 2
    while old < old_terms or at < len(entries):
        old_key = int64(earlier.terms.padded[old]) if old < old_terms else _BEYOND
        key = min(old_key, int64(entries[at]) >> 32 & 0xFFFFFFFF if at < len(entries) else _BEYOND)
        position, start = int64(earlier.starts[old]), used
        old += old_key == key
        fresh = GONE
        while fresh != _BEYOND:
            is_next = at < len(entries) and int64(entries[at]) >> 32 & 0xFFFFFFFF == key
            previous = fresh
            fresh = int64(entries[at]) & 0xFFFFFFFF if is_next else _BEYOND
            while position < earlier.starts[old]:
                row = moved[earlier.rows[position]]
                if row > fresh:
                    break
                rows[used] = row
                used, position = used + (row != GONE), position + 1
            at += is_next
            if is_next and fresh != previous:
                rows[used] = fresh
                used += 1
        keys[terms], starts[terms] = key, start
        terms += used > start
    starts[terms] = starts[terms + 1] = used
    return terms
