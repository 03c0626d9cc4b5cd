"""The lowest threshold at which held-out answers reach a wanted precision."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import beta

from matching.evaluation import Outcome

LOWEST = 0.5
_CAUTIOUS = 0.99
_MOST_RAISED = 0.96
"""Beyond this, one wrong label among a few would cost most of the recall."""
_SLACK = 0.01
_CERTAINTY = 0.9
"""How sure it must be that the true precision is at least the wanted one."""


class Threshold(NamedTuple):
    value: float
    supported: bool
    """Whether the labels show that it gives the wanted precision."""
    answers: int
    right: int
    """Held-out answers at this threshold, and how many were right."""
    answers_needed: int
    """How many held-out answers, all right, it takes to show the wanted precision."""


def keep_precision(after: Sequence[Outcome], before: Sequence[Outcome], threshold: float) -> float:
    """Raise `threshold` until the new model is no bolder than the old one, or is shown to be as precise.

    Few labels cannot show that. Their gain is then taken as better answers, and not as more of them.
    """
    old, new = _judged(before), _judged(after)
    wanted = min(old[:, 1].mean(), _CAUTIOUS) - _SLACK if len(old) else 0.0
    while threshold < _MOST_RAISED:
        right = new[new[:, 0] >= threshold, 1]
        if len(right) <= len(old) or _least_precision(right.sum(), len(right)) >= wanted:
            break
        threshold = round(threshold + 0.005, 4)
    return threshold


def _judged(outcomes: Sequence[Outcome]) -> NDArray[np.float64]:
    """A row for each answer, the surest first: its confidence, and whether it is right."""
    judged = [(o.match.confidence, o.answer_is_right) for o in outcomes if o.answer_is_right is not None]
    return np.array(sorted(judged, reverse=True), float).reshape(-1, 2)


def _least_precision(right: NDArray[Any] | int, answers: NDArray[Any] | int) -> NDArray[np.float64]:
    """The Clopper-Pearson bound."""
    return np.asarray(beta.ppf(1 - _CERTAINTY, right, answers - right + 1))


def pick_threshold(outcomes: Sequence[Outcome], precision: float, default: float) -> Threshold:
    """`outcomes` must come from a matcher with the threshold LOWEST."""
    confidence, right = _judged(outcomes).T
    answers, hits = np.arange(1, len(right) + 1), right.cumsum()
    can_cut = np.append(confidence[1:] < confidence[:-1], True)[: len(right)]
    shown = can_cut & (_least_precision(hits, answers) >= precision)
    if shown.any():
        value = float(confidence[shown].min())
    else:
        # Too little to go on, so be no bolder than the model's own scores or the answers seen allow.
        seen = confidence[can_cut & (hits / answers >= precision)]
        value = max(default, min(precision, _CAUTIOUS), float(seen.min()) if len(seen) else _CAUTIOUS)
    kept = confidence >= value
    needed = math.ceil(math.log(1 - _CERTAINTY) / math.log(precision))
    return Threshold(value, bool(shown.any()), int(kept.sum()), int(right[kept].sum()), needed)
