"""Training from start to finish: check on held-out products, fit on everything, choose the threshold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from matching.errors import InputError
from matching.evaluation import RANKS, Outcome, Scores, answer_labels, measure
from matching.labels import Label, LabelledSet
from matching.matcher import Matcher
from matching.model.model import DEFAULT_THRESHOLD, Model
from matching.rules import Rules
from matching.training.adaptation import adapt, with_routes
from matching.training.additions import Additions
from matching.training.groups import group_of, with_families
from matching.training.scratch import train_from_scratch
from matching.training.thresholds import LOWEST, Threshold, keep_precision, pick_threshold

_FOLDS = 4
_ENOUGH_HELD_OUT = 4000
"""Folds are held out in turn until this many labels have been."""
_FEWEST_FROM_SCRATCH = 100


@dataclass(frozen=True)
class Training:
    model: Model
    before: Scores | None = None
    after: Scores | None = None
    """The base model and the trained one, on held-out products."""
    improved: bool = True
    """If not, `model` keeps the base model's trees and words."""
    threshold: Threshold | None = None


def train(
    sets: Sequence[LabelledSet],
    *,
    base: Model | None,
    rules: Rules | None = None,
    precision: float | None = None,
    additions: Additions | None = None,
    progress: Callable[[str], None] = lambda step: None,
) -> Training:
    """Train on top of `base`, or from nothing if it is None. The same input gives the same model."""
    rules = (rules or Rules.default()).with_aliases(base.extras.aliases if base else {})
    added = additions or Additions()
    _check(sets, base, precision)
    sets = [with_families(labelled) for labelled in sets]

    def fit(on: Sequence[LabelledSet], step: Callable[[str], None]) -> Model:
        if base is None:
            return train_from_scratch(on, rules, added, step)
        return with_routes(adapt(base, on, rules, added, step), on)

    before, after, lenient = list[Outcome](), list[Outcome](), list[Outcome]()
    for fold in range(_FOLDS if base or precision else 0):
        if len(after) >= _ENOUGH_HELD_OUT:
            break
        progress(f"Checking on held-out products (part {fold + 1} of at most {_FOLDS})")
        held_out = [_part(labelled, fold, held_out=True) for labelled in sets]
        trial = fit([_part(labelled, fold, held_out=False) for labelled in sets], lambda step: None)
        before += _answer(base, held_out, rules) if base else []
        after += _answer(trial, held_out, rules)
        lenient += _answer(replace(trial, threshold=LOWEST), held_out, rules) if precision else []

    improved = base is None or _is_better(after, before)
    if base and not improved:
        model = base
        lenient = _answer(replace(base, threshold=LOWEST), sets, rules) if precision else []
    else:
        sizes = {labelled.name: len(labelled.labels) for labelled in sets}
        model = replace(fit(sets, progress), trained_on=(base.trained_on if base else {}) | sizes)
        if base and not precision:
            model = replace(model, threshold=keep_precision(after, before, base.threshold))
            after = [o if o.match.confidence >= model.threshold else replace(o, answer=None) for o in after]
    threshold = pick_threshold(lenient, precision, DEFAULT_THRESHOLD) if precision else None
    return Training(
        replace(model, threshold=threshold.value) if threshold else model,
        measure(before) if before else None,
        measure(after) if after else None,
        improved,
        threshold,
    )


def _check(sets: Sequence[LabelledSet], base: Model | None, precision: float | None) -> None:
    if precision is not None and not LOWEST <= precision < 1:
        raise InputError(
            f"a precision of {precision:g} cannot be aimed at; give one from 0.5 to below 1, as in 0.99"
        )
    answered = sum(bool(label.right) for labelled in sets for label in labelled.labels)
    if answered == 0:
        raise InputError("no label names a product, so there is nothing to learn; add some that do")
    if base is None and answered < _FEWEST_FROM_SCRATCH:
        raise InputError(
            f"{answered} labels with a product are too few to train from scratch; "
            f"give {_FEWEST_FROM_SCRATCH} or more, or start from the bundled model"
        )


def _part(labelled: LabelledSet, fold: int, held_out: bool) -> LabelledSet:
    def is_held_out(label: Label) -> bool:
        return (group_of(label) >> 16) % _FOLDS == fold  # Other bits than the word weights' folds use.

    return replace(labelled, labels=[label for label in labelled.labels if is_held_out(label) == held_out])


def _answer(model: Model, sets: Sequence[LabelledSet], rules: Rules) -> list[Outcome]:
    return [
        outcome
        for labelled in sets
        for outcome in answer_labels(
            Matcher(labelled.catalog, model, rules, candidates=RANKS), labelled.labels
        )
    ]


def _is_better(after: Sequence[Outcome], before: Sequence[Outcome]) -> bool:
    """Whether the candidates' scores came nearer the truth, by more than chance would explain."""
    gains = np.array([_error(old) - _error(new) for old, new in zip(before, after, strict=True)])
    return bool(gains.mean() > 0.5 * gains.std() / np.sqrt(len(gains)))


def _error(outcome: Outcome) -> float:
    judged = [(found.score, outcome.label.judge(found.product_id)) for found in outcome.match.candidates]
    missed = bool(outcome.label.right) and not any(is_right for _, is_right in judged)
    return missed + sum((score - is_right) ** 2 for score, is_right in judged if is_right is not None)
