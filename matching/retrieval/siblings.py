"""Learns from the catalog alone which words tell products apart: "left", "decaf", "GTX"."""

import numpy as np

from matching.compiled import Array, Records, int64, kernel
from matching.keys import SPREAD
from matching.retrieval.stock import Stock
from matching.retrieval.terms import WORD, term
from matching.text import marks
from matching.text.tokens import TITLE

_TERM_BITS = 26


def telling_words(stock: Stock, positions: Array, terms: int) -> Array:
    """For each term, the products that have a sibling whose title differs by that word alone, codes aside.

    `positions` are those of the stock's tokens among the `terms`, the last of which stands for none.
    """
    # Each title is hashed whole, and less each of its words. Sorting brings the siblings together.
    shares = np.empty(len(stock.tokens), np.int64)
    _write_shares(stock.tokens, shares)
    entries = np.empty(len(stock.numbers) + len(stock.records), np.int64)
    count = _write_entries(stock.records, stock.numbers, shares, positions, terms - 1, entries)
    entries[:count].sort()
    counts = np.zeros(terms, np.float32)
    _count_differences(entries[:count], counts)
    counts[-1] = 0
    return counts


@kernel
def _write_shares(tokens: Records, shares: Array) -> None:
    """What each token adds to its title's hash."""
    for at in range(len(tokens)):
        token = tokens[at]
        counts = token.field == TITLE and not token.marks & (marks.IGNORED | marks.REPEATED | marks.IN_CODE)
        shares[at] = (int64(term(token.hash, WORD)) * SPREAD >> 20) * counts


@kernel
def _write_entries(
    records: Records, numbers: Array, shares: Array, positions: Array, no_term: int, entries: Array
) -> int:
    count = 0
    for record in records:
        title, whole = numbers[record.first_token : record.first_token + record.tokens], 0
        for number in title:
            whole += shares[number]
        entries[count] = whole << _TERM_BITS | no_term
        count += 1
        for number in title:
            if shares[number] and shares[number] != whole:
                entries[count] = (whole - shares[number]) << _TERM_BITS | positions[number]
                count += 1
    return count


@kernel
def _count_differences(entries: Array, counts: Array) -> None:
    start = 0
    for stop in range(1, len(entries) + 1):
        if stop == len(entries) or entries[stop] >> _TERM_BITS != entries[start] >> _TERM_BITS:
            if entries[start] != entries[stop - 1]:
                for entry in entries[start:stop]:
                    counts[entry & ((1 << _TERM_BITS) - 1)] += 1
            start = stop
