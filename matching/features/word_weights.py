"""Learned weights for particular words: which may go missing harmlessly, and which may not."""

from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Records, compiled, float32, int64, kernel
from matching.features.alignment import ASIDE, FOUND
from matching.features.columns import EITHER, HELPS, Feature, row_type
from matching.features.pairs import Comparison, documents_of, strengths_of
from matching.keys import SortedKeys, position_of, sorted_keys
from matching.text.documents import Document
from matching.text.tokens import mix

FEATURES = (
    Feature("learned_words", HELPS, "what training showed about these particular words"),
    Feature("learned_shared", HELPS, "what training showed about the shared words"),
    Feature("learned_listing_only", HELPS, "what training showed about the words that only the listing has"),
    Feature("learned_product_only", HELPS, "what training showed about the words that only the product has"),
    Feature("learned_swaps", HELPS, "what training showed about one word standing for another"),
    Feature("learned_worst", HELPS, "the most telling difference seen in training"),
    Feature("learned_share", EITHER, "how many of the words training has seen"),
)
LEARNED_ROW = row_type(FEATURES)

SHARED, LISTING_ONLY, PRODUCT_ONLY, SWAP = range(4)
_KIND_BITS = 3
_MOST_SWAPS = 24
_MOST_WORDS = 40


class WordWeights(NamedTuple):
    keys: SortedKeys
    weights: Array


class WordKeys(NamedTuple):
    """For each pair, a key for each word together with the side or sides that it is on."""

    keys: Array
    starts: Array


def word_weights(keys: Array, weights: Array) -> WordWeights:
    return WordWeights(sorted_keys(keys), np.array(weights, np.float32))


def word_keys(comparison: Comparison, chosen: Array) -> WordKeys:
    room = len(chosen) * (2 * _MOST_WORDS + _MOST_SWAPS)
    written = WordKeys(np.empty(room, np.uint32), np.zeros(len(chosen) + 1, np.int64))
    _write_keys(comparison, chosen, written)
    return WordKeys(written.keys[: written.starts[-1]], written.starts)


def describe_learned(keys: WordKeys, learned: WordWeights) -> Records:
    rows = np.zeros(len(keys.starts) - 1, LEARNED_ROW)
    if len(learned.weights):
        _sum_weights(keys, learned, rows)
    return rows


@kernel
def _write_keys(comparison: Comparison, chosen: Array, out: WordKeys) -> None:
    for at in range(len(chosen)):
        listing, product = documents_of(comparison, chosen[at])
        in_product, in_listing = strengths_of(comparison, chosen[at], listing, product)
        keys = out.keys[out.starts[at] :]
        ours = _write_side(listing, in_product, int64(LISTING_ONLY), keys)
        theirs = _write_side(product, in_listing, int64(PRODUCT_ONLY), keys[ours:])
        count, missing = ours + theirs, 0
        for key in keys[:ours]:
            missing += key & _KIND_BITS == LISTING_ONLY
        if missing * theirs <= _MOST_SWAPS:
            for key in keys[:ours]:
                if key & _KIND_BITS == LISTING_ONLY:
                    for other in keys[ours : ours + theirs]:
                        # The sum is the same whichever side has which word.
                        keys[count] = _key(int64(key >> 2) + int64(other >> 2), int64(SWAP))
                        count += 1
        out.starts[at + 1] = out.starts[at] + count


@compiled
def _write_side(side: Document, strengths: Array, missing_kind: int, keys: Array) -> int:
    count = 0
    for at in range(min(len(side.tokens), _MOST_WORDS)):
        token, found = side.tokens[at], strengths[at] >= FOUND
        if token.weight > 0 and strengths[at] != ASIDE and not (found and missing_kind == PRODUCT_ONLY):
            keys[count] = _key(int64(token.hash), SHARED if found else missing_kind)
            count += 1
    return count


@compiled
def _key(value: int, kind: int) -> int:
    return (mix(value, int64(0)) & ~_KIND_BITS) | kind


@kernel
def _sum_weights(written: WordKeys, learned: WordWeights, rows: Records) -> None:
    for at in range(len(rows)):
        out, words, known = rows[at], 0, 0
        for key in written.keys[written.starts[at] : written.starts[at + 1]]:
            position, kind = position_of(learned.keys, int64(key)), key & _KIND_BITS
            is_known = position < len(learned.weights)
            weight = learned.weights[position * is_known] * float32(is_known)
            words, known = words + (kind != SWAP), known + (is_known & (kind != SWAP))
            out.learned_words += weight
            out.learned_shared += weight * float32(kind == SHARED)
            out.learned_listing_only += weight * float32(kind == LISTING_ONLY)
            out.learned_product_only += weight * float32(kind == PRODUCT_ONLY)
            out.learned_swaps += weight * float32(kind == SWAP)
            out.learned_worst = min(out.learned_worst, weight)
        out.learned_share = known / max(words, 1)
