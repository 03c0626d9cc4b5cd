"""All features, in the order that the trees number them."""

from matching.features import rivals, word_weights
from matching.features.columns import Feature
from matching.features.pairs import PAIR_FEATURES, SIDE_FEATURES
from matching.learning import extras


def _side(own: str, other: str) -> list[Feature]:
    return [
        Feature(f"{own}.{name}", direction, meaning.format(own=own, other=other))
        for name, direction, meaning in SIDE_FEATURES
    ]


FIRST_FEATURES = (*_side("listing", "product"), *_side("product", "listing"), *PAIR_FEATURES)
"""What the first trees see: the pair alone."""
ALL_FEATURES = (*FIRST_FEATURES, *rivals.FEATURES, *word_weights.FEATURES, *extras.FEATURES)
"""What the second trees see."""
