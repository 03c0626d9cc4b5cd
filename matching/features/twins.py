"""The tokens that a listing and a product have exactly alike, found in one pass over each."""

from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Records, compiled, int64
from matching.keys import first_place, notebook, noted_place
from matching.text.documents import Document


class Twins(NamedTuple):
    """Room to work in, for one listing and then for each of its products in turn."""

    notes: Records
    page: Array
    firsts: Array
    """For each of the listing's tokens, the first that equals it."""
    of_product: Array
    """For each of the product's tokens, the listing's first that equals it, or -1."""
    paired: Array
    lacking: Array
    lacked: Array


def room_for_twins(listing_tokens: int, product_tokens: int) -> Twins:
    return Twins(
        notebook(listing_tokens),
        np.zeros(1, np.int64),
        np.empty(listing_tokens, np.uint16),
        np.empty(product_tokens, np.int64),
        np.zeros(listing_tokens + 1, np.bool_),
        np.empty(listing_tokens + 1, np.uint16),
        np.empty(product_tokens + 1, np.uint16),
    )


@compiled
def begin_listing(listing: Document, twins: Twins) -> None:
    twins.page[0] += 1
    for i in range(len(listing.tokens)):
        twins.firsts[i] = first_place(twins.notes, twins.page[0], int64(listing.tokens[i].hash), i)


@compiled
def pair_twins(
    listing: Document, product: Document, twins: Twins, in_product: Array, in_listing: Array
) -> tuple[int, int]:
    """Write 1 for each token with a twin, else 0. Lists and counts the others that may yet be alike."""
    ours, theirs, page = listing.tokens, product.tokens, twins.page[0]
    lacking = lacked = edges = 0
    for j in range(len(theirs)):
        twin = twins.of_product[j] = noted_place(twins.notes, page, int64(theirs[j].hash))
        in_listing[j], twins.paired[twin + 1], twins.lacked[lacked] = twin >= 0, True, j
        lacked, edges = lacked + (twin < 0), edges | theirs[j].edges * (twin < 0)
    for i in range(len(ours)):
        paired = twins.paired[twins.firsts[i] + 1]
        in_product[i], twins.lacking[lacking] = paired, i
        lacking += (ours[i].edges & edges != 0) & (not paired)
    for j in range(len(theirs)):
        twins.paired[twins.of_product[j] + 1] = False
    return lacking, lacked
