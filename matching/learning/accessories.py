"""Product or accessory: Naive Bayes over the words of a title."""

from typing import Self

import numpy as np
from msgspec import Struct

from matching.keys import places_in
from matching.learning.title_words import TitleWords, spellings
from matching.text.documents import Documents

_FEWEST_TITLES = 2


class Accessories(Struct, frozen=True, eq=False):
    keys: np.ndarray
    weights: np.ndarray
    """What each word adds to the log odds that a title is an accessory's."""
    prior: float

    def __post_init__(self) -> None:
        if (
            self.keys.ndim != 1
            or self.keys.shape != self.weights.shape
            or not np.isfinite(self.weights).all()
        ):
            raise ValueError("the accessory words do not fit together")

    @classmethod
    def fit(cls, titles: TitleWords, is_accessory: np.ndarray) -> Self:
        """The prior is the rows' own class ratio. Balancing it would make accessories of doubtful titles."""
        keys, places, uses = np.unique(titles.words["key"], return_inverse=True, return_counts=True)
        in_accessories = np.bincount(places, is_accessory[titles.title_numbers], len(keys))
        kept = uses >= _FEWEST_TITLES
        counts = np.stack([in_accessories, uses - in_accessories])[:, kept]
        # Smoothed towards the class sizes, so that a rare word does not speak for the smaller class.
        totals = counts.sum(axis=1, keepdims=True) + 1
        chances = np.log(counts / totals + 1 / totals.sum())
        prior = np.log((is_accessory.sum() + 1) / ((~is_accessory).sum() + 1))
        return cls(keys[kept], (chances[0] - chances[1]).astype(np.float32), float(prior))

    def log_odds(self, titles: TitleWords) -> np.ndarray:
        effects = self._effects(titles.words["key"])
        return self.prior + np.bincount(titles.title_numbers, effects, len(titles.starts) - 1)

    def contributions(self, documents: Documents) -> list[tuple[str, float]]:
        """Each word of these titles, with what it adds to the log odds."""
        words = spellings(documents)
        effects = self._effects(np.array(list(words), np.uint32)).astype(float).round(2).tolist()
        return list(zip(words.values(), effects, strict=True))

    def _effects(self, keys: np.ndarray) -> np.ndarray:
        return np.append(self.weights, 0)[places_in(self.keys, keys)]
