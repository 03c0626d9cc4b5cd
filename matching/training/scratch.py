"""Trains a model from nothing, as the bundled one is."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from matching.compiled import Array
from matching.features.columns import as_matrix
from matching.features.layout import ALL_FEATURES, FIRST_FEATURES
from matching.labels import LabelledSet
from matching.learning.extras import Extras
from matching.model.forest import Forest, Scale, levels_as_matrix
from matching.model.model import Model
from matching.model.scoring import levels_of
from matching.rules import Rules
from matching.training.additions import Additions, add_extras
from matching.training.lessons import UNKNOWN, Lesson
from matching.training.shortlists import FOLDS, Shortlists
from matching.training.trees import Growth, export, fit_classifier, fit_scale
from matching.training.variations import Variations
from matching.training.words import no_words

FIRST_GROWTH = Growth(trees=80, leaves=24, learning_rate=0.18)
SECOND_GROWTH = Growth(trees=300, leaves=48, learning_rate=0.06)
_EASY_KEPT = 0.2
_BALANCE = 0.5
"""Sets count in proportion to this power of their size, so that no large one drowns the rest."""
_STRANGERS = 0.3
"""The share of products whose word weights come from the other sets alone, as on a new kind of catalog."""


def train_from_scratch(
    sets: Sequence[LabelledSet], rules: Rules, additions: Additions, step: Callable[[str], None]
) -> Model:
    step("Finding candidates")
    lessons: list[Lesson] = []
    sources: list[int] = []
    typical = np.mean([len(labelled.labels) for labelled in sets])
    for source, labelled in enumerate(sets):
        balance = (len(labelled.labels) / typical) ** (_BALANCE - 1)
        for lesson in Variations(labelled, rules).for_any_catalog():
            lessons.append(replace(lesson, weight=lesson.weight * balance))
            sources.append(source)

    step("Fitting the first trees")
    scale = fit_scale(np.vstack([_pair_features(lesson)[::5] for lesson in lessons]))
    first = _fit_first(lessons, scale)

    step("Learning words")
    shortlists = Shortlists(lessons, scale, first)
    extras = add_extras(Extras(), additions, lessons, shortlists)
    fitter, everything = shortlists.word_fitter(no_words()), np.arange(len(shortlists.right))
    learned = shortlists.learned_out_of_fold(fitter, no_words())
    source_of = np.array(sources)[shortlists.lesson]
    for source in range(len(sets) if len(sets) > 1 else 0):
        strangers = (source_of == source) & (shortlists.groups // FOLDS % 100 < 100 * _STRANGERS)
        learned[strangers] = shortlists.learned(fitter.fit(everything[source_of != source], no_words()))[
            strangers
        ]

    step("Fitting the second trees")
    context = fit_scale(
        np.hstack([as_matrix(shortlists.rivals), as_matrix(learned), as_matrix(shortlists.extra)])
    )
    scale = Scale(*(np.concatenate(parts) for parts in zip(scale, context, strict=True)))
    levels = shortlists.levels(scale, learned)
    second = fit_classifier(levels, shortlists.right, shortlists.weights, ALL_FEATURES, SECOND_GROWTH)
    return Model(scale, first, export(second), fitter.fit(everything, no_words()), extras=extras)


def _pair_features(lesson: Lesson) -> Array:
    return np.hstack([as_matrix(lesson.comparison.sides), as_matrix(lesson.comparison.rows)])


def _fit_first(lessons: Sequence[Lesson], scale: Scale) -> Forest:
    random, parts = np.random.default_rng(0), []
    for lesson in lessons:
        easy = (lesson.truth == 0) & (lesson.comparison.rows["similarity_share"] < 0.75)
        kept = np.flatnonzero((lesson.truth != UNKNOWN) & (~easy | (random.random(len(easy)) < _EASY_KEPT)))
        levels = levels_as_matrix(levels_of(scale, lesson.comparison, kept), len(kept))
        parts.append((levels, lesson.truth[kept], lesson.weight / np.where(easy[kept], _EASY_KEPT, 1)))
    levels, right, weights = map(np.concatenate, zip(*parts, strict=True))
    return export(fit_classifier(levels, right, weights, FIRST_FEATURES, FIRST_GROWTH))
