"""An inverted index over the catalog, and the weights that it gives to words."""

import math
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Records, compiled, float32, int64, kernel, uint64
from matching.keys import SortedKeys, position_of, sorted_keys
from matching.retrieval.siblings import telling_words
from matching.retrieval.stock import Stock
from matching.retrieval.terms import KIND_BITS, WORD, most_terms, term, write_terms
from matching.text import marks
from matching.text.documents import Documents, brand_token, document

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


def build_index(stock: Stock) -> Index:
    """Index the products, and set the weights of their tokens."""
    size = len(stock.records)
    terms, starts, postings = _invert(stock)
    holders, imagined = np.diff(starts), size + _IMAGINED_PRODUCTS
    rarity = np.log(imagined / (holders + np.float32(0.5)), dtype=np.float32) / np.float32(math.log(imagined))
    leads = np.zeros(len(holders), np.float32)
    for _, part in stock.parts():
        _count_leads(terms, part, leads)
    brandness = (1 + 100 * leads / (holders + np.float32(0.5))).astype(np.uint8)
    telling = (100 * telling_words(stock, terms) / (holders + np.float32(2))).astype(np.uint8)
    rarity[-1], brandness[-1] = 1, 0

    index = Index(terms, starts, postings, rarity, brandness, telling, np.zeros(size, np.float32))
    _scale_rows(index)
    weigh_tokens(index, stock.tokens)
    return index


def _invert(stock: Stock) -> tuple[SortedKeys, Array, Array]:
    # Terms and rows are packed into one number each, so that a single sort groups them.
    room = most_terms(stock.records)
    entries, buffer, count = np.empty(room.sum() + 1, np.uint64), np.empty(room.max(initial=1), np.int64), 0
    for first_row, part in stock.parts():
        count += _write_entries(part, first_row, buffer, entries[count:])
    entries[:count].sort()
    # The postings overwrite the entries that have been read, so that the two never take memory together.
    keys, starts = np.empty(count, np.uint32), np.empty(count + 2, np.int32)
    terms = _group_entries(entries[:count], keys, starts, entries.view(np.int32))
    entries.resize(starts[terms] // 2 + 1, refcheck=False)
    return sorted_keys(keys[:terms]), starts[: terms + 2].copy(), entries.view(np.int32)


@compiled
def is_on_route(index: Index, route: int, row: int) -> bool:
    """Every row is on the route -1."""
    return bool(route < 0 or index.on_route[route, index.groups[row]])


@compiled
def term_weight(rarity: float, key: int) -> float:
    """What a term adds to the dot product of two documents that have it."""
    return float32(rarity * rarity * _KIND_WEIGHTS[key & KIND_BITS])


@kernel
def _write_entries(products: Documents, first_row: int, terms: Array, entries: Array) -> int:
    count = 0
    for row in range(len(products.records)):
        for key in terms[: write_terms(document(products, row), terms)]:
            entries[count] = (key << 32) | (first_row + row)
            count += 1
    return count


@kernel
def _group_entries(entries: Array, keys: Array, starts: Array, postings: Array) -> int:
    terms = used = 0
    previous = uint64(0)
    for entry in entries:
        if used > 0 and entry == previous:
            continue
        key, previous = entry >> uint64(32), entry
        if terms == 0 or key != keys[terms - 1]:
            keys[terms], starts[terms] = key, used
            terms += 1
        postings[used] = entry & uint64(0xFFFFFFFF)
        used += 1
    starts[terms] = starts[terms + 1] = used
    return terms


@kernel
def _count_leads(terms: SortedKeys, products: Documents, leads: Array) -> None:
    for row in range(len(products.records)):
        tokens = document(products, row).tokens
        leader = brand_token(tokens)
        if leader >= 0:
            leads[position_of(terms, term(tokens[leader].hash, WORD))] += 1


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
