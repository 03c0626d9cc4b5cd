"""A factorization machine: a pair's score is the sum of the dot products of its words' vectors."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from matching.compiled import Array, compiled, float32, inlined, kernel
from matching.keys import places_in
from matching.learning.title_words import KINDS, TitleWords

SPARE_ROWS = 4096
"""Rare and unseen words share this many vectors, by hash, so that such a word still agrees with itself."""


_BIAS_RATE = 0.1


class Refinements(Struct, frozen=True):
    """With all four off, it is the textbook machine over the words of both titles."""

    no_linear: bool = True
    """A word on its own says nothing about whether two titles match."""
    across_titles: bool = True
    """Words interact only with those of the other title."""
    same_kind: bool = True
    """And only with those of their own kind: brand, colour, quantity, code or other."""
    shared_vectors: bool = True
    """A word has the same vector in a listing and in a product."""


class Side(NamedTuple):
    """One title of each pair."""

    rows: Array
    kinds: Array
    starts: Array


class Weights(NamedTuple):
    vectors: Array
    linear: Array
    """A column for each side."""
    bias: Array
    across_titles: bool
    no_linear: bool


class Machine(Struct, frozen=True, eq=False):
    refinements: Refinements
    keys: np.ndarray
    vectors: np.ndarray
    linear: np.ndarray
    bias: np.ndarray

    def __post_init__(self) -> None:
        """Compiled code does not check its bounds."""
        rows, arrays = row_count(len(self.keys), self.refinements), (self.vectors, self.linear, self.bias)
        fits = (self.keys.ndim, self.vectors.shape[:-1], self.linear.shape) == (1, (rows,), (rows, 2))
        usable = all(array.dtype == np.float32 and np.isfinite(array).all() for array in arrays)
        if not (fits and usable and self.bias.shape == (1,) and self.keys.dtype == np.uint32):
            raise ValueError("the machine's arrays do not fit together")

    def log_odds(self, listings: TitleWords, products: TitleWords) -> Array:
        """Of each listing's title with the product's title of the same number."""
        return self.run(self.sides(listings, products), np.arange(len(listings.starts) - 1))

    def sides(self, listings: TitleWords, products: TitleWords) -> tuple[Side, Side]:
        def side(titles: TitleWords, first_row: int) -> Side:
            keys = titles.words["key"]
            places = places_in(self.keys, keys)
            rows = first_row + np.where(places >= 0, places, len(self.keys) + keys % SPARE_ROWS)
            kinds = titles.words["kind"] * np.uint8(self.refinements.same_kind)
            return Side(rows.astype(np.uint32), kinds, titles.starts)

        return side(listings, 0), side(products, len(self.vectors) - len(self.keys) - SPARE_ROWS)

    def run(
        self, sides: tuple[Side, Side], pairs: Array, right: Array | None = None, rate: float = 0
    ) -> Array:
        """The log odds of the numbered pairs. With a `rate`, each is followed by a step towards `right`."""
        refined = self.refinements
        weights = Weights(self.vectors, self.linear, self.bias, refined.across_titles, refined.no_linear)
        sums = np.empty((2, len(KINDS), self.vectors.shape[1]), np.float32)
        targets = np.zeros(len(pairs), np.float32) if right is None else right[pairs].astype(np.float32)
        scores = np.empty(len(pairs), np.float32)
        _run(weights, sides, pairs, targets, float(rate), sums, scores)
        return scores


def row_count(words: int, refinements: Refinements) -> int:
    return (words + SPARE_ROWS) * (1 if refinements.shared_vectors else 2)


@kernel
def _run(
    weights: Weights,
    sides: tuple[Side, Side],
    pairs: Array,
    targets: Array,
    rate: float,
    sums: Array,
    out: Array,
) -> None:
    for at in range(len(pairs)):
        out[at] = _score(weights, sides, pairs[at], sums)
        if rate > 0:
            _step(weights, sides, pairs[at], sums, rate * (targets[at] - 1 / (1 + np.exp(-out[at]))))


@inlined
def _words(side: Side, pair: int) -> tuple[range, float]:
    """The places of one title's words, and the value of each, which gives every title the length 1."""
    start, stop = side.starts[pair], side.starts[pair + 1]
    return range(start, stop), float32(1 / np.sqrt(max(stop - start, 1)))


@compiled
def _score(weights: Weights, sides: tuple[Side, Side], pair: int, sums: Array) -> float:
    """Leaves the sum of each side's vectors, by kind, in `sums`. All dot products follow from those."""
    size = sums.shape[2]
    for kind in range(sums.shape[1]):
        for d in range(size):
            sums[0, kind, d] = sums[1, kind, d] = 0
    score, within = float(weights.bias[0]), 0.0
    for number in range(2):
        side = sides[number]
        places, value = _words(side, pair)
        for place in places:
            vector, total = weights.vectors[side.rows[place]], sums[number, side.kinds[place]]
            score += value * weights.linear[side.rows[place], number]
            if not weights.across_titles:
                for d in range(size):
                    within += total[d] * value * vector[d]
            for d in range(size):
                total[d] += value * vector[d]
    for kind in range(sums.shape[1]):
        for d in range(size):
            score += sums[0, kind, d] * sums[1, kind, d]
    return score + within


@compiled
def _step(weights: Weights, sides: tuple[Side, Side], pair: int, sums: Array, push: float) -> None:
    weights.bias[0] += push * _BIAS_RATE
    own = float32(not weights.across_titles)
    for number in range(2):
        side = sides[number]
        places, value = _words(side, pair)
        step = float32(push * value)
        for place in places:
            vector, kind = weights.vectors[side.rows[place]], side.kinds[place]
            ours, theirs = sums[number, kind], sums[1 - number, kind]
            if not weights.no_linear:
                weights.linear[side.rows[place], number] += step
            for d in range(len(vector)):
                vector[d] += step * (theirs[d] + own * (ours[d] - value * vector[d]))
