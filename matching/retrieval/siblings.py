"""Learns from the catalog alone which words tell products apart: "left", "decaf", "GTX"."""

import numpy as np

from matching.compiled import Array, Record, compiled, int64, kernel
from matching.keys import SortedKeys, position_of
from matching.retrieval.stock import Stock
from matching.retrieval.terms import WORD, term
from matching.text import marks
from matching.text.documents import Documents, document
from matching.text.tokens import TITLE

_TERM_BITS = 26
_SPREAD = 0x2545F4914F6CDD1D


def telling_words(stock: Stock, terms: SortedKeys) -> Array:
    """For each term, the products that have a sibling whose title differs by that word alone, codes aside."""
    # Each title is hashed whole, and less each of its words. Sorting brings the siblings together.
    entries, count = np.empty(int(stock.records["tokens"].sum()) + len(stock.records), np.int64), 0
    for _, part in stock.parts():
        count += _write_entries(terms, part, entries[count:])
    entries[:count].sort()
    counts = np.zeros(len(terms.padded), np.float32)
    _count_differences(entries[:count], counts)
    counts[-1] = 0
    return counts


@kernel
def _write_entries(terms: SortedKeys, products: Documents, entries: Array) -> int:
    count = 0
    for row in range(len(products.records)):
        tokens, whole = document(products, row).tokens, 0
        for token in tokens:
            whole += _share(token)
        entries[count] = whole << _TERM_BITS | (len(terms.padded) - 1)
        count += 1
        for token in tokens:
            if _share(token) and _share(token) != whole:
                entries[count] = (whole - _share(token)) << _TERM_BITS | position_of(
                    terms, term(token.hash, WORD)
                )
                count += 1
    return count


@compiled
def _share(token: Record) -> int:
    """What the token adds to its title's hash."""
    counts = token.field == TITLE and not token.marks & (marks.IGNORED | marks.REPEATED | marks.IN_CODE)
    return (int64(term(token.hash, WORD)) * _SPREAD >> 20) * counts


@kernel
def _count_differences(entries: Array, counts: Array) -> None:
    start = 0
    for stop in range(1, len(entries) + 1):
        if stop == len(entries) or entries[stop] >> _TERM_BITS != entries[start] >> _TERM_BITS:
            if entries[start] != entries[stop - 1]:
                for entry in entries[start:stop]:
                    counts[entry & ((1 << _TERM_BITS) - 1)] += 1
            start = stop
