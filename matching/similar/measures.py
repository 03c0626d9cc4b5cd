"""Ways to compare values with one column of the catalog. Each gives a row of scores from 0 to 1 per value."""

from collections.abc import Callable, Sequence

import numpy as np

from matching.retrieval.terms import GRAM, KIND_BITS, PAIR, STEM, WORD
from matching.retrieval.vectors import TermTable
from matching.rules import Rules
from matching.similar.encoder import Encoder

Measure = Callable[[Sequence[str]], np.ndarray]

# Stems count for more than in retrieval: "carrots" is like "carrot", whether or not it is the same thing.
_KIND_WEIGHTS = np.zeros(KIND_BITS + 1, np.float32)
_KIND_WEIGHTS[[WORD, PAIR, STEM, GRAM]] = 0.5, 0.1, 1.0, 0.6


class TermCosine:
    """The cosine of TF-IDF vectors, or with `plain` of bags of words in which every word counts the same."""

    def __init__(self, column: Sequence[str], rules: Rules, plain: bool = False) -> None:
        distinct: dict[str, int] = {}
        self._value_of_row = np.array([distinct.setdefault(text, len(distinct)) for text in column], np.intp)
        self._rules, self._plain = rules, plain
        self._table = TermTable(list(distinct), rules)
        self._lengths = self._weigh(self._table, self._table.rarity)[1]

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        asked = TermTable(texts, self._rules)
        rarity = np.ones(len(asked.keys), np.float32)
        ours, theirs = asked.shared_with(self._table)
        rarity[ours] = self._table.rarity[theirs]
        weights, lengths = self._weigh(asked, rarity)
        cosines: np.ndarray = asked.overlap(self._table, weights).toarray() / lengths[:, None] / self._lengths
        return cosines[:, self._value_of_row]

    def _weigh(self, table: TermTable, rarity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The square of each term's weight, and each text's length."""
        kinds = table.keys & KIND_BITS
        squares = (kinds == WORD).astype(np.float32) if self._plain else rarity**2 * _KIND_WEIGHTS[kinds]
        return squares, np.sqrt(table.holders.T @ squares + 1e-9)


class EmbeddingCosine:
    def __init__(self, column: Sequence[str], encoder: Encoder, advance: Callable[[int], None]) -> None:
        self._encoder, self._vectors = encoder, encoder.encode_cached(column, advance)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        cosines: np.ndarray = self._encoder.encode(texts) @ self._vectors.T
        return cosines.clip(0, 1)


class Ratio:
    """The smaller number over the larger. A value is a number, and then perhaps a space and a currency."""

    def __init__(self, column: Sequence[str]) -> None:
        self._numbers, self._currencies = _amounts(column)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        numbers, currencies = (part[:, None] for part in _amounts(texts))
        comparable = (currencies == self._currencies) | (currencies == "") | (self._currencies == "")
        ratios = np.minimum(numbers, self._numbers) / np.maximum(numbers, self._numbers)
        return np.where(comparable, np.nan_to_num(ratios), 0)


def positive_number(text: str) -> float:
    """NaN for anything else."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return np.nan
    return number if 1e-30 < number < 1e30 else np.nan


def _amounts(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    parts = [text.partition(" ") for text in texts]
    numbers = np.array([positive_number(number) for number, _, _ in parts], np.float32)
    return numbers, np.array([currency for _, _, currency in parts], "U3")
