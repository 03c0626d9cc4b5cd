"""Whether a listing's new title is still about the thing that a person judged."""

from collections.abc import Sequence

import numpy as np

from matching.features.pairs import compare
from matching.records import Listing
from matching.retrieval.search import PAIR, Candidates
from matching.retrieval.shelf import Shelf
from matching.retrieval.stock import Stock

_LEAST_KEPT = 0.5
"""The share of the old title's words that the new one must still have."""
_TELLING_ADDITIONS = ("missing_attached", "missing_model_number", "missing_edition", "missing_accessory")


def still_the_same(
    shelf: Shelf, old_titles: Sequence[str], new_titles: Sequence[str], any_pack: Sequence[bool]
) -> list[bool]:
    """Compares each new title with its old one, as a listing is compared with a product.

    Sales talk, word order, condition, extras, and words that were only added or only dropped change nothing.
    A word that took another's place does, since it may be a model's name. No trained model has a say.
    With `any_pack`, amounts are left to the offer checks.
    """
    old, new = (shelf.read(list(map(Listing, titles))).documents for titles in (old_titles, new_titles))
    pairs = np.zeros(len(new_titles), PAIR)
    pairs["listing"] = pairs["row"] = np.arange(len(pairs))
    pairs["similarity"], pairs["any_pack"] = 1, any_pack
    comparison = compare(new, Stock(old), Candidates(pairs, np.arange(len(pairs) + 1)))

    added, dropped = comparison.sides[:, 0], comparison.sides[:, 1]
    differs = comparison.pairs["conflicts"] != 0
    differs |= (added["missing_rarest"] > 0) & (dropped["missing_rarest"] > 0)
    differs |= dropped["found_share"] < _LEAST_KEPT
    for feature in _TELLING_ADDITIONS:
        differs |= added[feature] > 0
    return list(map(bool, ~differs))
