"""An inverted index over the catalog, and the weights that it gives to words."""

import math
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Record, Records, compiled, int64, kernel, uint64
from matching.keys import SortedKeys, position_of, sorted_keys
from matching.retrieval.terms import KIND_BITS, TERMS_PER_LETTER, WORD, term, write_terms
from matching.text import marks
from matching.text.characters import LETTER
from matching.text.documents import Documents, document
from matching.text.tokens import BRAND_FIELD, TITLE

_IMAGINED_PRODUCTS = 300
"""Added to the catalog's size, so that a word in two products out of ten does not pass for a common one."""
_KIND_WEIGHTS = np.array([1.0, 0.25, 0.7, 0.6], np.float32)
_LENGTH_PENALTY = 0.5
_BRAND_FIELD_WEIGHT = 0.6


class Index(NamedTuple):
    terms: SortedKeys
    starts: Array
    """Where each term's rows start in `postings`."""
    postings: Array
    rarity: Array
    brandness: Array
    row_scale: Array
    """Turns a product's sum of squared term weights into its part of the cosine."""
    groups: Array = np.zeros(0, np.uint32)
    on_route: Array = np.zeros((0, 0), np.bool_)
    """With a category adapter: each row's group, and for each route which groups are on it."""


def build_index(products: Documents) -> Index:
    """Index the products, and set the weights of their tokens."""
    size = len(products.records)
    # Terms and rows are packed into one number each, so that a single sort groups them.
    entries = np.empty(TERMS_PER_LETTER * len(products.letters) + 2 * len(products.tokens) + 1, np.uint64)
    entries = entries[: _write_entries(products, term_buffer(products), entries)]
    entries.sort()
    keys, starts = np.empty(len(entries), np.uint32), np.empty(len(entries) + 1, np.int32)
    postings = np.empty(len(entries), np.int32)
    terms = _group_entries(entries, keys, starts, postings)
    del entries
    starts = starts[: terms + 1].copy()

    imagined = size + _IMAGINED_PRODUCTS
    rarity = (np.log(imagined / (np.diff(starts) + 0.5)) / math.log(imagined)).astype(np.float32)
    index = Index(
        sorted_keys(keys[:terms]),
        starts,
        postings,
        rarity,
        np.zeros(terms, np.uint8),
        np.zeros(size, np.float32),
    )
    _measure_products(index, products, np.zeros(terms, np.int32))
    weigh_tokens(index, products)
    return index


def term_buffer(documents: Documents) -> Array:
    """Room for the terms of any one of the documents."""
    longest = (documents.records["letters"] + documents.records["tokens"]).max(initial=1)
    return np.empty(TERMS_PER_LETTER * int(longest), np.int64)


@compiled
def is_on_route(index: Index, route: int, row: int) -> bool:
    """Every row is on the route -1."""
    return bool(route < 0 or index.on_route[route, index.groups[row]])


@compiled
def term_weight(rarity: float, key: int) -> float:
    """What a term adds to the dot product of two documents that have it."""
    return float(rarity * rarity * _KIND_WEIGHTS[key & KIND_BITS])


@kernel
def _write_entries(products: Documents, terms: Array, entries: Array) -> int:
    count = 0
    for row in range(len(products.records)):
        for key in terms[: write_terms(document(products, row), terms)]:
            entries[count] = (key << 32) | row
            count += 1
    return count


@kernel
def _group_entries(entries: Array, keys: Array, starts: Array, postings: Array) -> int:
    terms = used = 0
    for at in range(len(entries)):
        if at > 0 and entries[at] == entries[at - 1]:
            continue
        key = entries[at] >> uint64(32)
        if terms == 0 or key != keys[terms - 1]:
            keys[terms], starts[terms] = key, used
            terms += 1
        postings[used] = entries[at] & uint64(0xFFFFFFFF)
        used += 1
    starts[terms] = used
    return terms


@kernel
def _measure_products(index: Index, products: Documents, leads: Array) -> None:
    for row in range(len(products.records)):
        leader = _brand_token(document(products, row).tokens)
        if leader >= 0:
            leads[position_of(index.terms, term(document(products, row).tokens[leader].hash, WORD))] += 1
    for position in range(len(leads)):
        weight = term_weight(index.rarity[position], int64(index.terms.keys[position]))
        rows = index.postings[index.starts[position] : index.starts[position + 1]]
        index.brandness[position] = 1 + 100 * leads[position] / (len(rows) + 0.5)
        for row in rows:
            index.row_scale[row] += weight
    for row in range(len(index.row_scale)):
        index.row_scale[row] = (index.row_scale[row] + 1.0) ** -_LENGTH_PENALTY


@compiled
def _brand_token(tokens: Records) -> int:
    """The first word of the brand field, else of the title, or -1."""
    leader = -1
    for at in range(len(tokens)):
        token = tokens[at]
        if token.marks & marks.IGNORED:
            continue
        if token.field == BRAND_FIELD:
            return at
        if at == 0 and token.kind == LETTER:
            leader = at
    return leader


@kernel
def weigh_tokens(index: Index, documents: Documents) -> None:
    """Weigh each token by its rarity in the catalog. Ignored and repeated tokens weigh nothing."""
    for row in range(len(documents.records)):
        tokens = document(documents, row).tokens
        for at in range(len(tokens)):
            token = tokens[at]
            position = position_of(index.terms, term(token.hash, WORD))
            token.weight = index.rarity[position] if position >= 0 else 1.0
            token.brandness = index.brandness[position] if position >= 0 else 0
            if token.marks & marks.IGNORED or _is_repeat(token, tokens[:at]):
                token.weight = 0.0
            elif token.field == BRAND_FIELD:
                token.weight *= _BRAND_FIELD_WEIGHT
            elif token.field != TITLE:
                token.weight *= 0.8


@compiled
def _is_repeat(token: Record, earlier: Records) -> bool:
    repeated = False
    for other in earlier:
        repeated |= other.hash == token.hash
    return repeated
