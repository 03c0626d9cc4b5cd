"""An inverted index over the catalog, and the weights that it gives to words."""

import math
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Records, compiled, float32, int64, kernel
from matching.keys import SortedKeys, position_of
from matching.retrieval.postings import Postings, invert
from matching.retrieval.siblings import telling_words
from matching.retrieval.stock import Stock
from matching.retrieval.succession import Succession, all_fresh
from matching.retrieval.terms import KIND_BITS, WORD, term
from matching.text import marks

_IMAGINED_PRODUCTS = 300
"""Added to the catalog's size, so that a word in two products out of ten does not pass for a common one."""
_KIND_WEIGHTS = np.array([1.0, 0.25, 0.7, 0.6], np.float32)
_FIELD_WEIGHTS = np.array([1.0, 0.6, 0.8], np.float32)
_LENGTH_PENALTY = 0.5


class Index(NamedTuple):
    """What is kept for each term has one more entry, which stands for any term that the catalog lacks."""

    terms: SortedKeys
    starts: Array
    """Where each term's rows start in `postings`."""
    postings: Array
    rarity: Array
    brandness: Array
    telling: Array
    row_scale: Array
    """Turns a product's sum of squared term weights into its part of the cosine."""
    groups: Array = np.zeros(0, np.uint32)
    on_route: Array = np.zeros((0, 0), np.bool_)
    """With a category adapter: each row's group, and for each route which groups are on it."""


def build_index(stock: Stock, changes: Succession | None = None, earlier: Index | None = None) -> Index:
    """Index the products, and set the weights of their tokens. `earlier` only saves time."""
    size = len(stock.records)
    changes = changes or all_fresh(size)
    before = Postings(earlier.terms, earlier.starts, earlier.postings) if earlier else None
    terms, starts, postings = invert(stock, changes, before)
    holders, imagined = np.diff(starts), size + _IMAGINED_PRODUCTS
    rarity = np.log(imagined / (holders + np.float32(0.5)), dtype=np.float32) / np.float32(math.log(imagined))
    positions, leads = np.empty(len(stock.tokens), np.int32), np.zeros(len(holders), np.float32)
    _find_words(terms, stock.tokens, positions)
    _count_leads(stock.numbers, stock.tokens["marks"] & marks.LEADER != 0, positions, leads)
    brandness = (1 + 100 * leads / (holders + np.float32(0.5))).astype(np.uint8)
    telling = (100 * telling_words(stock, positions, len(holders)) / (holders + np.float32(2))).astype(
        np.uint8
    )
    rarity[-1], brandness[-1] = 1, 0

    index = Index(terms, starts, postings, rarity, brandness, telling, np.zeros(size, np.float32))
    _scale_rows(index)
    weigh_tokens(index, stock.tokens)
    return index


@compiled
def is_on_route(index: Index, route: int, row: int) -> bool:
    """Every row is on the route -1."""
    return bool(route < 0 or index.on_route[route, index.groups[row]])


@compiled
def term_weight(rarity: float, key: int) -> float:
    """What a term adds to the dot product of two documents that have it."""
    return float32(rarity * rarity * _KIND_WEIGHTS[key & KIND_BITS])


@kernel
def _find_words(terms: SortedKeys, tokens: Records, positions: Array) -> None:
    for at in range(len(tokens)):
        positions[at] = position_of(terms, term(tokens[at].hash, WORD))


@kernel
def _count_leads(numbers: Array, is_leader: Array, positions: Array, leads: Array) -> None:
    for number in numbers:
        if is_leader[number]:
            leads[positions[number]] += 1


@kernel
def _scale_rows(index: Index) -> None:
    for position in range(len(index.rarity)):
        weight = term_weight(index.rarity[position], int64(index.terms.padded[position]))
        for row in index.postings[index.starts[position] : index.starts[position + 1]]:
            index.row_scale[row] += weight
    for row in range(len(index.row_scale)):
        index.row_scale[row] = (index.row_scale[row] + 1.0) ** -_LENGTH_PENALTY


@kernel
def weigh_tokens(index: Index, tokens: Records) -> None:
    """Weigh each token by its rarity in the catalog. Ignored and repeated tokens weigh nothing."""
    for at in range(len(tokens)):
        token = tokens[at]
        position = position_of(index.terms, term(token.hash, WORD))
        counts = token.marks & (marks.IGNORED | marks.REPEATED) == 0
        token.weight = index.rarity[position] * _FIELD_WEIGHTS[token.field] * counts
        token.brandness, token.telling = index.brandness[position], index.telling[position]
