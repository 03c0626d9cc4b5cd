"""Fits the weights of particular words, as corrections to the scores that the pairs already have."""

import numpy as np

from matching.compiled import Array, kernel
from matching.features.word_weights import WordKeys, WordWeights, word_weights

_FEWEST_PRODUCTS = 3
"""A word seen with fewer products would only memorise them."""
_PASSES = 4
_RATE = 0.25
_DAMPING = 2.0
_SMALLEST = 0.004


def no_words() -> WordWeights:
    return word_weights(np.empty(0, np.uint32), np.empty(0, np.float32))


class WordFitter:
    """Logistic regression by AdaGrad, for any subset of one set of pairs."""

    def __init__(
        self, written: WordKeys, log_odds: Array, right: Array, weights: Array, groups: Array
    ) -> None:
        self._keys, columns = np.unique(written.keys, return_inverse=True)
        self._columns = WordKeys(columns.astype(np.uint32), written.starts)
        self._examples = np.column_stack([log_odds, right, weights]).astype(np.float64)
        self._groups = groups
        seen = np.unique(columns << 32 | np.repeat(groups, np.diff(written.starts)))
        self._seen_column, self._seen_group = seen >> 32, seen & 0xFFFFFFFF

    def fit(self, pairs: Array, start: WordWeights) -> WordWeights:
        """`start`, corrected from the pairs numbered `pairs`. Their log odds must already count `start`."""
        used = np.zeros(self._groups.max(initial=0) + 1, np.bool_)
        used[self._groups[pairs]] = True
        support = np.bincount(self._seen_column[used[self._seen_group]], minlength=len(self._keys))
        state = np.zeros((len(self._keys), 2))
        state[:, 1] = np.where(support >= _FEWEST_PRODUCTS, _DAMPING, np.inf)
        random = np.random.default_rng(0)
        for _ in range(_PASSES):
            _descend(self._columns, self._examples, random.permutation(pairs), state)

        keys, places = np.unique(np.concatenate([self._keys, start.keys.keys]), return_inverse=True)
        weights = np.bincount(places, np.concatenate([state[:, 0], start.weights]), len(keys))
        kept = np.abs(weights) >= _SMALLEST
        return word_weights(keys[kept], weights[kept].round(3))


@kernel
def _descend(columns: WordKeys, examples: Array, order: Array, state: Array) -> None:
    for pair in order:
        words = columns.keys[columns.starts[pair] : columns.starts[pair + 1]]
        log_odds = examples[pair, 0]
        for word in words:
            log_odds += state[word, 0]
        gradient = (1 / (1 + np.exp(-log_odds)) - examples[pair, 1]) * examples[pair, 2]
        for word in words:
            state[word, 1] += gradient * gradient
            state[word, 0] -= _RATE * gradient / np.sqrt(state[word, 1])
