"""Trains on top of an existing model, so that a few labels are enough."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from matching.catalog import block_name
from matching.labels import LabelledSet
from matching.learning.categories import CategoryTable
from matching.model.forest import join_forests, matrix_as_levels, predict
from matching.model.model import Model
from matching.rules import Rules
from matching.training.additions import Additions, add_extras
from matching.training.shortlists import Shortlists
from matching.training.trees import Growth, export, fit_corrections
from matching.training.variations import Variations

_ROUNDS = 2
GROWTH = Growth(trees=40, leaves=16, learning_rate=0.04, min_leaf=20)
"""Gentle: the penalty on leaf values lets them move only as far as the labels support."""


def adapt(
    base: Model, sets: Sequence[LabelledSet], rules: Rules, additions: Additions, step: Callable[[str], None]
) -> Model:
    step("Finding candidates")
    lessons = [lesson for labelled in sets for lesson in Variations(labelled, rules).for_this_catalog()]
    shortlists = Shortlists(lessons, base.scale, base.first)
    if len(set(shortlists.right.tolist())) < 2:
        return base

    step("Learning words")
    extras = add_extras(base.extras, additions, lessons, shortlists)
    fitter = shortlists.word_fitter(base.words)
    levels = shortlists.levels(base.scale, shortlists.learned_out_of_fold(fitter, base.words))

    step("Fitting trees")
    second, blocks = base.second, matrix_as_levels(levels)
    for _ in range(_ROUNDS):
        log_odds = predict(second, blocks, len(levels))
        corrections = fit_corrections(levels, log_odds, shortlists.right, shortlists.weights, GROWTH)
        second = join_forests([second, export(corrections)])
    return replace(base, second=second, extras=extras, words=fitter.fit(np.arange(len(levels)), base.words))


def with_routes(model: Model, sets: Sequence[LabelledSet]) -> Model:
    """Adds a category adapter for the sellers' categories that the catalog lacks, unless it has one."""
    if model.extras.categories or len(sets) > 1:
        return model
    catalog = sets[0].catalog
    matches = [
        (label.listing.category, product_id)
        for label in sets[0].labels
        if label.listing.category and block_name(label.listing.category) not in catalog.blocks
        for product_id in sorted(label.right)
    ]
    is_of_use = matches and len(catalog.blocks) > 1
    return model.with_extras(categories=CategoryTable.fit(catalog, matches)) if is_of_use else model
