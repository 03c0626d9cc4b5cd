"""Picks the retrieved products that are worth the cost of a full comparison."""

import numpy as np

from matching.compiled import Array, Records, float32, kernel
from matching.retrieval.index import Index, is_on_route
from matching.retrieval.pins import RETRIEVED
from matching.retrieval.search import Candidates
from matching.text.offers import price_ratio

_SHARE, _SHARE_PER_PLACE = 0.42, 0.045
"""A product needs this share of the best one's promise, and more for each product ahead of it."""
_LEAST, _LEAST_PER_PLACE = 0.08, 0.03
"""After the first two it needs this much promise in itself, or hopeless listings would cost the most."""
_RIVAL_SHARE = 0.8
_PRICE_PULL = 0.35
"""The most that a far price takes off a product's promise. It gets there when one is twice the other."""


def contenders(found: Candidates, listings: Records, products: Records) -> Candidates:
    """Also puts `found` in order of promise, in which a nearer price counts too."""
    _order_by_promise(found, listings, products)
    kept = Candidates(np.empty_like(found.pairs), np.zeros_like(found.starts))
    _keep_contenders(found, kept)
    return Candidates(kept.pairs[: kept.starts[-1]], kept.starts)


def with_rivals_outside(index: Index, found: Candidates, scopes: Array) -> tuple[Candidates, Array]:
    """Only the listings for which a product outside their scope comes near the top, and their numbers."""
    has_rival, sizes = np.zeros(len(found.starts) - 1, np.bool_), np.diff(found.starts)
    _find_rivals_outside(index, found, scopes, has_rival)
    kept = Candidates(found.pairs[np.repeat(has_rival, sizes)], np.append(0, sizes[has_rival].cumsum()))
    return kept, kept.pairs["listing"][kept.starts[:-1]].astype(np.int64)


@kernel
def list_the_rest(found: Candidates, compared: Candidates, which: Array, rows: Array) -> None:
    """Fill each listing's empty places in `rows` with the products that were retrieved but not compared."""
    for searched in range(len(which)):
        taken = compared.starts[searched + 1] - compared.starts[searched]
        retrieved = found.starts[searched + 1] - found.starts[searched]
        for place in range(taken, min(retrieved, rows.shape[1])):
            rows[which[searched], place] = found.pairs[found.starts[searched] + place].row


@kernel
def _order_by_promise(found: Candidates, listings: Records, products: Records) -> None:
    for searched in range(len(found.starts) - 1):
        pairs = found.pairs[found.starts[searched] : found.starts[searched + 1]]
        for at in range(len(pairs)):
            row, similarity, any_pack = pairs[at].row, pairs[at].similarity, pairs[at].any_pack
            ratio = price_ratio(listings[pairs[at].listing], products[row])
            farness = 0.5 if np.isnan(ratio) else min(2 * (1 - min(ratio, 1 / ratio)), 1.0)
            promise, place = float32(similarity * (1 - _PRICE_PULL * farness)), at
            while place > 0 and pairs[place - 1].evidence == RETRIEVED and pairs[place - 1].promise < promise:
                pairs[place] = pairs[place - 1]
                place -= 1
            moved = pairs[place]
            moved.row, moved.similarity, moved.any_pack, moved.promise = row, similarity, any_pack, promise


@kernel
def _keep_contenders(found: Candidates, kept: Candidates) -> None:
    """Pinned products come first and then the rest by promise, so the contenders are a prefix."""
    count = 0
    for searched in range(len(found.starts) - 1):
        nearest, place = 0.0, 0
        pairs: Records = found.pairs[found.starts[searched] : found.starts[searched + 1]]
        for pair in pairs:
            nearest = max(nearest, pair.promise)
            if pair.evidence == RETRIEVED:
                least = _LEAST + _LEAST_PER_PLACE * place if place > 1 else 0.0
                if pair.promise < max(nearest * (_SHARE + _SHARE_PER_PLACE * place), least):
                    break
                place += 1
            kept.pairs[count] = pair
            count += 1
        kept.starts[searched + 1] = count


@kernel
def _find_rivals_outside(index: Index, found: Candidates, scopes: Array, has_rival: Array) -> None:
    for searched in range(len(has_rival)):
        pairs = found.pairs[found.starts[searched] : found.starts[searched + 1]]
        for pair in pairs:
            scope = scopes[pair.listing]
            outside = not (scope[0] <= pair.row < scope[1] and is_on_route(index, scope[2], pair.row))
            has_rival[searched] |= outside and pair.similarity >= _RIVAL_SHARE * pairs[0].similarity
