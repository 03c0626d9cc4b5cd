"""What a model may hold besides its trees, and the features that come of it."""

from typing import Any, Self

import msgspec
import numpy as np
from msgspec import Struct

from matching.features.columns import EITHER, HARMS, HELPS, Feature, row_type
from matching.features.pairs import Comparison
from matching.learning.accessories import Accessories
from matching.learning.categories import CategoryTable
from matching.learning.machine import Machine
from matching.learning.title_words import TitleWords, title_words
from matching.similar.fusion import Fusion
from matching.text.vocabulary import Spellings

FEATURES = (
    Feature("accessory_odds", EITHER, "how much the listing reads like an accessory"),
    Feature("accessory_gap", HARMS, "how much more one title reads like an accessory than the other"),
    Feature("machine_score", HELPS, "what the factorization machine makes of the two titles"),
)
EXTRA_ROW = row_type(FEATURES)
_ACCESSORY_SPREAD, _MACHINE_SPREAD = 8.0, 6.0


class Extras(Struct, frozen=True, eq=False, omit_defaults=True, forbid_unknown_fields=True):
    categories: CategoryTable | None = None
    aliases: Spellings = {}
    accessories: Accessories | None = None
    machine: Machine | None = None
    fusion: Fusion | None = None

    @property
    def has_features(self) -> bool:
        return bool(self.accessories or self.machine)

    def describe_pairs(self, comparison: Comparison, chosen: np.ndarray) -> np.ndarray:
        if not self.has_features:
            return no_features(len(chosen))
        ours, theirs = comparison.pairs["listing"][chosen], comparison.pairs["product"][chosen]
        return self.describe(title_words(comparison.listings, ours), title_words(comparison.products, theirs))

    def describe(self, listings: TitleWords, products: TitleWords) -> np.ndarray:
        """The features of each listing's title with the product's of the same number, from 0 to 1."""
        rows = no_features(len(listings.starts) - 1)
        if self.accessories:
            ours, theirs = (
                _squash(self.accessories.log_odds(side), _ACCESSORY_SPREAD) for side in (listings, products)
            )
            # The gap is what lets a catalog of accessories match them.
            rows["accessory_odds"], rows["accessory_gap"] = ours, np.abs(ours - theirs)
        if self.machine:
            rows["machine_score"] = _squash(self.machine.log_odds(listings, products), _MACHINE_SPREAD)
        return rows

    def to_json(self, arrays: dict[str, np.ndarray]) -> msgspec.Raw:
        """Each array is added to `arrays`, and its name stands for it."""

        def set_aside(array: np.ndarray) -> str:
            arrays[name := f"extras.{len(arrays)}"] = array
            return name

        return msgspec.Raw(msgspec.json.encode(self, enc_hook=set_aside))

    @classmethod
    def from_json(cls, text: msgspec.Raw, arrays: dict[str, np.ndarray]) -> Self:
        def take_back(_: type, name: Any) -> np.ndarray:
            return arrays[name]

        return msgspec.json.decode(text, type=cls, dec_hook=take_back)


def no_features(pairs: int) -> np.ndarray:
    return np.full(pairs * len(FEATURES), np.nan, np.float32).view(EXTRA_ROW)


def _squash(log_odds: np.ndarray, spread: float) -> np.ndarray:
    return np.asarray((1 + np.tanh(log_odds / spread)) / 2)
