"""Scores candidate pairs. Training builds its rows with these same steps."""

from collections.abc import Sequence

import numpy as np

from matching.compiled import Array, Records
from matching.features.columns import as_matrix
from matching.features.doubts import add_doubts
from matching.features.pairs import Comparison
from matching.features.rivals import describe_rivals, shortlist
from matching.features.word_weights import describe_learned, word_keys
from matching.model.forest import Forest, Scale, empty_levels, predict, write_levels
from matching.model.model import Model

_PASSED_OVER = -3.0
"""The highest log odds of a pair that missed the shortlist."""


def score(model: Model, comparison: Comparison) -> None:
    """Set the score of each pair."""
    set_first_scores(model.scale, model.first, comparison)
    chosen = shortlist(comparison)
    levels = levels_of(model.scale, comparison, chosen, context_of(model, comparison, chosen))
    log_odds = np.minimum(comparison.pairs["first_score"], _PASSED_OVER)
    log_odds[chosen] = predict(model.second, levels, len(chosen))
    comparison.pairs["score"] = 1 / (1 + np.exp(-log_odds.astype(np.float64)))
    add_doubts(comparison)


def set_first_scores(scale: Scale, first: Forest, comparison: Comparison) -> None:
    size = len(comparison.pairs)
    comparison.pairs["first_score"] = predict(first, levels_of(scale, comparison, np.arange(size)), size)


def context_of(model: Model, comparison: Comparison, chosen: Array) -> tuple[Records, ...]:
    """The features that only the second trees see."""
    learned = describe_learned(word_keys(comparison, chosen), model.words)
    extra = model.extras.describe_pairs(comparison, chosen)
    return describe_rivals(comparison, chosen), learned, extra


def levels_of(scale: Scale, comparison: Comparison, chosen: Array, context: Sequence[Records] = ()) -> Array:
    """The trees' input for the `chosen` pairs. `context` has rows for those pairs alone."""
    groups = [(as_matrix(comparison.sides), chosen), (as_matrix(comparison.rows), chosen)]
    groups += [(as_matrix(rows), np.arange(len(chosen))) for rows in context]
    features = sum(values.shape[1] for values, _ in groups)
    levels, line, first = empty_levels(features, len(chosen)), np.empty(features, np.uint8), 0
    for values, rows in groups:
        write_levels(values, rows, scale, first, line, levels)
        first += values.shape[1]
    return levels
