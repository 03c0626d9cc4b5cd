"""The nearest products of each listing, by the cosine of their weighted terms."""

import math
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Records, compiled, float32, int64, kernel, uint32, uint64
from matching.retrieval.index import Index, is_on_route
from matching.retrieval.lookups import SPAN, Lookups
from matching.retrieval.pins import EXCLUDED, Pins

DEPTH = 12
"""The most products that retrieval returns for a listing, besides pinned ones."""
_KEEP_ABOVE = 0.28
"""Products with less than this share of the best one's similarity are dropped."""
BUDGET = 800
"""Terms are read from the rarest on, until about this many postings are. It bounds a listing's cost."""
_BUDGET_ROWS = 10_000
"""In a larger scope no word is as rare, and the budget grows with the root of its size."""
_OVERDRAFT = 25
"""A listing with only common words may read one that is this many times the budget."""
_LAST_ROW = 0xFFFFFFFF

PAIR = np.dtype(
    [
        ("conflicts", np.int64),  # attribute marks
        ("vetoes", np.int64),  # those of them that rule it out
        ("listing", np.int32),
        ("row", np.int32),
        ("product", np.int32),  # where the row is among the comparison's documents
        ("found_at", np.int32),  # where its tokens' alignment is kept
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
    spans: Records
    bounds: Array
    sizes: Array
    sums: Array
    touched: Array
    similarities: Array
    best: Array
    budget: int


def search(
    index: Index, lookups: Lookups, which: Array, scopes: Array, pins: Pins, depth: int, budget: int
) -> Candidates:
    """Search for the listings numbered `which`, each within its scope: a range of rows, and a route or -1."""
    terms, rows = np.diff(lookups.starts).max(initial=1), len(index.row_scale)
    scratch = _Scratch(
        np.empty(terms, SPAN),
        np.empty((terms, 3), np.uint32),
        np.empty(80, np.int64),
        np.zeros(rows, np.float32),
        np.empty(rows + 1, np.uint32),
        np.empty(rows + 1, np.float32),
        np.empty(depth, np.int64),
        budget,
    )
    found = Candidates(
        np.zeros(len(which) * depth + len(pins.rows), PAIR), np.zeros(len(which) + 1, np.int64)
    )
    _search_all(index, lookups, which, scopes, pins, scratch, found)
    return Candidates(found.pairs[: found.starts[-1]], found.starts)


@kernel
def _search_all(
    index: Index,
    lookups: Lookups,
    which: Array,
    scopes: Array,
    pins: Pins,
    scratch: _Scratch,
    found: Candidates,
) -> None:
    for number in range(len(which)):
        listing, scope = which[number], scopes[number]
        spans = lookups.spans[lookups.starts[listing] : lookups.starts[listing + 1]]
        if scope[1] - scope[0] < len(index.row_scale):
            _narrow(index.postings, spans, scope, scratch)
            spans = scratch.spans[: len(spans)]
        budget = int64(scratch.budget * math.sqrt(max((scope[1] - scope[0]) / _BUDGET_ROWS, 1.0)))
        touched = _accumulate(index.postings, scratch.spans[: _keep_rarest(spans, budget, scratch)], scratch)
        pairs, count = found.pairs[found.starts[number] :], 0
        for pin in range(pins.starts[listing], pins.starts[listing + 1]):
            row = pins.rows[pin]
            if pins.evidence[pin] != EXCLUDED:
                pairs[count].row, pairs[count].evidence = row, pins.evidence[pin]
                pairs[count].similarity = scratch.sums[row] * index.row_scale[row]
                count += 1
            scratch.sums[row] = 0.0
        count += _take_best(scratch, _take_near(index, scratch, touched, scope[2]), pairs[count:])
        for pair in pairs[:count]:
            pair.listing = listing
            pair.similarity /= lookups.lengths[listing]
        found.starts[number + 1] = found.starts[number] + count


@compiled
def _narrow(postings: Array, spans: Records, scope: Array, scratch: _Scratch) -> None:
    """Copy the part of each span that is in scope. All the binary searches step together, with no branch."""
    bounds, longest = scratch.bounds[: len(spans)], 0
    first, stop = scope[0], scope[1]
    for at in range(len(spans)):
        bounds[at, 0], bounds[at, 1], bounds[at, 2] = spans[at].start, spans[at].start, spans[at].size
        longest = max(longest, spans[at].size)
    while longest > 1:
        longest -= longest >> 1
        for bound in bounds:
            half = uint32(bound[2] >> 1)
            bound[0] += half * uint32(postings[bound[0] + half] < first)
            bound[1] += half * uint32(postings[bound[1] + half] < stop)
            bound[2] -= half
    for at in range(len(spans)):
        span, low, high = scratch.spans[at], bounds[at, 0], bounds[at, 1]
        span.start, span.weight = low + uint32(postings[low] < first), spans[at].weight
        span.size = high + uint32(postings[high] < stop) - span.start


@compiled
def _keep_rarest(spans: Records, budget: int, scratch: _Scratch) -> int:
    """Copy and count the spans that the budget allows. Grouping by size finds the cut without sorting."""
    sizes = scratch.sizes
    for group in range(len(sizes)):
        sizes[group] = 0
    for span in spans:
        sizes[_size_group(int64(span.size))] += span.size
    largest = total = 0
    while largest < _size_group(_OVERDRAFT * budget) and (total < 50 or total + sizes[largest] <= budget):
        total += sizes[largest]
        largest += 1
    count = 0
    for at in range(len(spans)):
        is_read = (_size_group(int64(spans[at].size)) < largest) & (spans[at].size > 0)
        scratch.spans[count] = spans[at]
        count += is_read
    return count


@compiled
def _size_group(size: int) -> int:
    """Two groups for each doubling of `size`: the exponent and the first bit of its float32."""
    return max(int64(np.float32(size).view(np.int32) >> 22) - 254, 0)


@compiled
def _accumulate(postings: Array, spans: Records, scratch: _Scratch) -> int:
    """Add each span's weight to its rows' sums. Returns how many rows were touched."""
    touched = uint64(0)
    for span in spans:
        weight = span.weight
        for position in range(uint64(span.start), uint64(span.start) + uint64(span.size)):
            row = uint32(postings[position])
            so_far = scratch.sums[row]
            scratch.touched[touched], scratch.sums[row] = row, so_far + weight
            touched += uint64(so_far == 0)
    return int64(touched)


@compiled
def _take_near(index: Index, scratch: _Scratch, touched: int, route: int) -> int:
    """Keep the touched rows that come near the best, with their similarities, and clear the sums."""
    rows, similarities, top = scratch.touched, scratch.similarities, 0
    for at in range(uint64(touched)):
        row = rows[at]
        similarities[at] = scratch.sums[row] * index.row_scale[row] * float32(is_on_route(index, route, row))
        scratch.sums[row] = 0.0
        top = max(top, _order_of(similarities[at]))
    floor, kept = np.int32(top).view(np.float32) * float32(_KEEP_ABOVE), uint64(0)
    for at in range(uint64(touched)):
        similarity = similarities[at]
        rows[kept], similarities[kept] = rows[at], similarity
        kept += uint64(similarity > floor)
    return int64(kept)


@compiled
def _take_best(scratch: _Scratch, near: int, pairs: Records) -> int:
    """Write the best of the near rows into `pairs`, in order. Of equals, the first row wins."""
    best = scratch.best[: min(near, len(scratch.best))]
    for place in range(len(best)):
        best[place] = 0
    for at in range(near):
        entry = _order_of(scratch.similarities[at]) << 32 | (_LAST_ROW - int64(scratch.touched[at]))
        if entry > best[len(best) - 1]:
            for place in range(len(best)):
                best[place], entry = max(best[place], entry), min(best[place], entry)
    for place in range(len(best)):
        pairs[place].row = _LAST_ROW - (best[place] & _LAST_ROW)
        pairs[place].similarity = np.int32(best[place] >> 32).view(np.float32)
    return len(best)


@compiled
def _order_of(similarity: float) -> int:
    """The bits of a positive float, which sort as it does and compare faster."""
    return int64(np.float32(similarity).view(np.int32))
