"""Each listing's terms, found in the index once for all its searches."""

import math
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Records, float32, kernel
from matching.keys import first_place, notebook, position_of
from matching.retrieval.index import Index, term_weight
from matching.retrieval.terms import most_terms, write_terms
from matching.text.documents import Documents, document

SPAN = np.dtype([("start", np.uint32), ("size", np.uint32), ("weight", np.float32)])
"""A term's stretch of the postings, and what it adds to each of those rows."""


class Lookups(NamedTuple):
    spans: Records
    starts: Array
    lengths: Array
    """Of each listing's vector, with the terms that the catalog lacks."""


def look_up(index: Index, listings: Documents) -> Lookups:
    room, size = most_terms(listings.records), len(listings.records)
    found = Lookups(np.empty(room.sum() + 1, SPAN), np.zeros(size + 1, np.int64), np.empty(size, np.float32))
    most = int(room.max(initial=1))
    _look_up_all(index, listings, np.empty(most, np.int64), notebook(most // 4), found)
    return found


@kernel
def _look_up_all(index: Index, listings: Documents, terms: Array, notes: Records, found: Lookups) -> None:
    count = 0
    for listing in range(len(listings.records)):
        squares = float32(1.0)
        for at in range(write_terms(document(listings, listing), terms)):
            position, span = position_of(index.terms, terms[at]), found.spans[count]
            is_new = first_place(notes, listing + 1, terms[at], at) == at
            span.start, span.size = (
                index.starts[position],
                index.starts[position + 1] - index.starts[position],
            )
            span.weight = term_weight(index.rarity[position], terms[at])
            squares += span.weight * float32(is_new)
            count += is_new & (span.size > 0)
        found.starts[listing + 1], found.lengths[listing] = count, math.sqrt(squares)
