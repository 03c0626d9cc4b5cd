"""The nearest products of each listing, by the cosine of their weighted terms."""

import math
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Records, compiled, float32, int64, kernel, uint32, uint64
from matching.keys import position_of
from matching.retrieval.index import Index, is_on_route, term_buffer, term_weight
from matching.retrieval.pins import EXCLUDED, Pins
from matching.retrieval.terms import write_terms
from matching.text.documents import Document, Documents, document

DEPTH = 12
"""The most products that retrieval returns for a listing, besides pinned ones."""
_KEEP_ABOVE = 0.25
"""Products with less than this share of the best one's similarity are dropped."""
_POSTINGS_BUDGET = 800
"""Terms are read from the rarest on, until about this many postings are. It bounds a listing's cost."""
_MOST_POSTINGS = 20_000

PAIR = np.dtype(
    [
        ("conflicts", np.int64),  # attribute marks
        ("vetoes", np.int64),  # those of them that rule it out
        ("listing", np.int32),
        ("row", np.int32),
        ("found_at", np.int64),  # where its tokens' alignment is kept
        ("similarity", np.float32),
        ("promise", np.float32),  # the similarity, less something for a far price
        ("pack_factor", np.float32),  # 1 when the packs agree or cannot be compared
        ("first_score", np.float32),  # log odds from the pair alone
        ("score", np.float32),  # probability, among its rivals
        ("evidence", np.uint8),
        ("count_unsure", np.bool_),
        ("any_pack", np.bool_),  # compare as if the packs were the same
    ],
    align=True,
)


class Candidates(NamedTuple):
    pairs: Records
    starts: Array
    """Where the pairs of each searched listing start."""


class _Scratch(NamedTuple):
    terms: Array
    spans: Array
    weights: Array
    sizes: Array
    seen: Array
    sums: Array
    touched: Array


def search(
    index: Index, listings: Documents, which: Array, scopes: Array, pins: Pins, depth: int = DEPTH
) -> Candidates:
    """Search for the listings numbered `which`, each within its scope: a range of rows, and a route or -1."""
    terms, rows = term_buffer(listings), len(index.row_scale)
    scratch = _Scratch(
        terms,
        np.empty((len(terms), 3), np.int64),
        np.empty(len(terms), np.float32),
        np.empty(34, np.int64),
        np.zeros(1 << (4 * len(terms)).bit_length(), np.int64),
        np.zeros(rows, np.float32),
        np.empty(rows + 1, np.int32),
    )
    found = Candidates(
        np.zeros(len(which) * depth + len(pins.rows), PAIR), np.zeros(len(which) + 1, np.int64)
    )
    _search_all(index, listings, which, scopes, pins, depth, scratch, found)
    return Candidates(found.pairs[: found.starts[-1]], found.starts)


@kernel
def _search_all(
    index: Index,
    listings: Documents,
    which: Array,
    scopes: Array,
    pins: Pins,
    depth: int,
    scratch: _Scratch,
    found: Candidates,
) -> None:
    for number in range(len(which)):
        listing = which[number]
        spans, length = _look_up(index, document(listings, listing), number + 1, scopes[number], scratch)
        touched = _accumulate(index, spans, scratch)
        pairs, count = found.pairs[found.starts[number] :], 0
        for pin in range(pins.starts[listing], pins.starts[listing + 1]):
            row = pins.rows[pin]
            if pins.evidence[pin] != EXCLUDED:
                pairs[count].row, pairs[count].evidence = row, pins.evidence[pin]
                pairs[count].similarity = scratch.sums[row] * index.row_scale[row]
                count += 1
            scratch.sums[row] = 0.0
        count += _take_best(index, scratch, touched, scopes[number, 2], pairs[count : count + depth])
        for pair in pairs[:count]:
            pair.listing = listing
            pair.similarity /= length
        found.starts[number + 1] = found.starts[number] + count


@compiled
def _look_up(
    index: Index, listing: Document, stamp: int, scope: Array, scratch: _Scratch
) -> tuple[int, float]:
    """Find each distinct term's postings within `scope`. Returns their number, and the listing's length."""
    spans, squares = 0, 1.0
    narrowed = scope[1] - scope[0] < len(index.row_scale)
    for key in scratch.terms[: write_terms(listing, scratch.terms)]:
        if not _is_first_sight(scratch.seen, key, stamp):
            continue
        position = position_of(index.terms, key)
        weight = term_weight(float32(1.0) if position < 0 else index.rarity[position], key)
        squares += weight
        if position < 0:
            continue
        start, stop = int64(index.starts[position]), int64(index.starts[position + 1])
        if narrowed:
            start = _first_at_least(index.postings, start, stop, scope[0])
            stop = _first_at_least(index.postings, start, stop, scope[1])
        if 0 < stop - start <= _MOST_POSTINGS:
            span = scratch.spans[spans]
            span[0], span[1], span[2] = start, stop, _size_group(stop - start)
            scratch.weights[spans] = weight
            spans += 1
    return spans, math.sqrt(squares)


@compiled
def _size_group(size: int) -> int:
    """Two groups for each doubling of `size`: the exponent and the first bit of its float32."""
    return int64(np.float32(size).view(np.int32) >> 22) - 254


@compiled
def _is_first_sight(seen: Array, key: int, stamp: int) -> bool:
    """A set that empties itself when `stamp` changes."""
    slot = (key >> 3) & (len(seen) - 1)
    while seen[slot] >> 32 == stamp:
        if seen[slot] & 0xFFFFFFFF == key:
            return False
        slot = (slot + 1) & (len(seen) - 1)
    seen[slot] = (stamp << 32) | key
    return True


@compiled
def _first_at_least(rows: Array, start: int, stop: int, row: int) -> int:
    if start == stop or rows[start] >= row:
        return start
    if rows[stop - 1] < row:
        return stop
    while start < stop:
        middle = (start + stop) >> 1
        below = rows[middle] < row
        start, stop = (middle + 1 if below else start), (stop if below else middle)
    return start


@compiled
def _accumulate(index: Index, spans: int, scratch: _Scratch) -> int:
    """Add the weights of the rarer terms to their rows' sums. Returns how many rows were touched."""
    # Grouping the terms by size finds the cut without sorting them.
    for group in range(len(scratch.sizes)):
        scratch.sizes[group] = 0
    for span in scratch.spans[:spans]:
        scratch.sizes[span[2]] += span[1] - span[0]
    largest = total = 0
    while largest < len(scratch.sizes) and (total < 50 or total + scratch.sizes[largest] <= _POSTINGS_BUDGET):
        total += scratch.sizes[largest]
        largest += 1

    touched = uint64(0)
    for number in range(spans):
        span, weight = scratch.spans[number], scratch.weights[number]
        if span[2] < largest:
            for posting in index.postings[span[0] : span[1]]:
                row = uint32(posting)
                scratch.touched[touched] = row
                touched += uint64(scratch.sums[row] == 0)
                scratch.sums[row] += weight
    return int64(touched)


@compiled
def _take_best(index: Index, scratch: _Scratch, touched: int, route: int, best: Records) -> int:
    """Move the best rows into `best`, in order, and clear the sums for the next listing."""
    count, floor = 0, float32(0.0)
    for touched_row in scratch.touched[:touched]:
        row = uint32(touched_row)
        similarity = scratch.sums[row] * index.row_scale[row]
        scratch.sums[row] = 0.0
        if similarity <= floor or not is_on_route(index, route, row):
            continue
        count = min(count + 1, len(best))
        place = count - 1
        while place > 0 and best[place - 1].similarity < similarity:
            best[place].similarity, best[place].row = best[place - 1].similarity, best[place - 1].row
            place -= 1
        best[place].similarity, best[place].row = similarity, row
        floor = best[0].similarity * float32(_KEEP_ABOVE)
        if count == len(best):
            floor = max(floor, best[count - 1].similarity)
    while count > 1 and best[count - 1].similarity < best[0].similarity * float32(_KEEP_ABOVE):
        count -= 1
    return count
