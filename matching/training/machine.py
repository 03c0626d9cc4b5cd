"""Trains the factorization machine by stochastic gradient descent."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from matching.learning.machine import Machine, Refinements, row_count
from matching.learning.title_words import TitleWords, join_titles, title_words
from matching.training.lessons import UNKNOWN, Lesson

EPOCHS = 10
_SIZE = 64
_SELF_AGREEMENT = 24.0
"""A new word's dot product with itself."""
_EVEN_AT = 0.6
"""The share of words in common at which an untrained machine gives even odds."""
_RATE = 0.1
_NEGATIVES = 3
_FEWEST_PRODUCTS = 2


class Fit(NamedTuple):
    loss: float
    f1: float


class Epoch(NamedTuple):
    number: int
    train: Fit
    validation: Fit


class MachineFitter:
    """For any subset of the judged pairs of some lessons."""

    def __init__(self, lessons: Sequence[Lesson], refinements: Refinements) -> None:
        judged = [(lesson, np.flatnonzero(lesson.truth != UNKNOWN)) for lesson in lessons]
        self._refinements, self._titles = refinements, titles_of(judged)
        self.right = np.concatenate([lesson.truth[pairs] for lesson, pairs in judged])
        self.groups = np.concatenate([lesson.groups[pairs] for lesson, pairs in judged])
        self._seen = np.unique(
            np.concatenate(
                [
                    t.words["key"].astype(np.uint64) << 32 | self.groups[t.title_numbers].astype(np.uint64)
                    for t in self._titles
                ]
            )
        )

    def fit(self, used: np.ndarray, report: Callable[[Epoch], None] | None = None) -> Machine:
        """Train on the pairs that `used` is true for. The others are the validation pairs of `report`."""
        random = np.random.default_rng(0)
        machine = self._untrained(used, random)
        sides = machine.sides(*self._titles)
        for epoch in range(EPOCHS):
            sample = self._resample(used, random)
            scores = machine.run(sides, sample, self.right, _RATE * (1 - epoch / EPOCHS))
            if report:
                others = self._resample(~used, np.random.default_rng(0))
                validation = _measure(machine.run(sides, others), self.right[others])
                report(Epoch(epoch + 1, _measure(scores, self.right[sample]), validation))
        return machine

    def _untrained(self, used: np.ndarray, random: np.random.Generator) -> Machine:
        seen = self._seen[np.isin((self._seen & 0xFFFFFFFF).astype(np.int64), self.groups[used])]
        keys, products = np.unique((seen >> 32).astype(np.uint32), return_counts=True)
        keys = keys[products >= _FEWEST_PRODUCTS]
        rows = row_count(len(keys), self._refinements)
        vectors = random.normal(0, np.sqrt(_SELF_AGREEMENT / _SIZE), (rows, _SIZE)).astype(np.float32)
        return Machine(
            self._refinements,
            keys,
            vectors,
            np.zeros((rows, 2), np.float32),
            np.full(1, -_EVEN_AT * _SELF_AGREEMENT, np.float32),
        )

    def _resample(self, used: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Every right pair and three times as many wrong ones, if there are that many, shuffled."""
        right, wrong = np.flatnonzero(used & (self.right == 1)), np.flatnonzero(used & (self.right == 0))
        return random.permutation(
            np.concatenate([right, random.permutation(wrong)[: _NEGATIVES * len(right)]])
        )


def titles_of(parts: Sequence[tuple[Lesson, np.ndarray]]) -> tuple[TitleWords, TitleWords]:
    """The listings' and the products' titles, of the numbered pairs of each lesson."""
    pairs = [(lesson, lesson.comparison.pairs[chosen]) for lesson, chosen in parts]
    return (
        join_titles([title_words(lesson.comparison.listings, chosen["listing"]) for lesson, chosen in pairs]),
        join_titles([title_words(lesson.comparison.products, chosen["product"]) for lesson, chosen in pairs]),
    )


def _measure(log_odds: np.ndarray, right: np.ndarray) -> Fit:
    loss = np.logaddexp(0, np.where(right, -log_odds, log_odds)).sum() / max(len(right), 1)
    said = log_odds > 0
    return Fit(float(loss), float(2 * right[said].sum() / max(said.sum() + right.sum(), 1)))
