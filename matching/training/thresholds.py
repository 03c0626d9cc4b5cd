"""The lowest threshold at which held-out answers reach a wanted precision."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import beta

from matching.evaluation import Outcome

LOWEST = 0.5
_CAUTIOUS = 0.99
_MOST_RAISED = 0.96
"""Beyond this, one wrong label among a few would cost most of the recall."""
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


def keep_precision(after: Sequence[Outcome], precision: float | None, threshold: float) -> float:
    """Raise `threshold` until the answers are as precise as before, so that recall does not cost it."""
    judged = [(o.match.confidence, o.answer_is_right) for o in after if o.answer_is_right is not None]
    while precision and threshold < _MOST_RAISED:
        right = [is_right for confidence, is_right in judged if confidence >= threshold]
        if sum(right) >= precision * len(right):
            break
        threshold = round(threshold + 0.005, 4)
    return threshold


def pick_threshold(outcomes: Sequence[Outcome], precision: float, default: float) -> Threshold:
    """`outcomes` must come from a matcher with the threshold LOWEST."""
    judged = [(o.match.confidence, o.answer_is_right) for o in outcomes if o.answer_is_right is not None]
    confidence, right = np.array(sorted(judged, reverse=True), float).reshape(-1, 2).T
    answers, hits = np.arange(1, len(right) + 1), right.cumsum()
    can_cut = np.append(confidence[1:] < confidence[:-1], True)[: len(right)]
    shown = can_cut & (beta.ppf(1 - _CERTAINTY, hits, answers - hits + 1) >= precision)
    if shown.any():
        value = float(confidence[shown].min())
    else:
        # Too little to go on, so be no bolder than the model's own scores or the answers seen allow.
        seen = confidence[can_cut & (hits / answers >= precision)]
        value = max(default, min(precision, _CAUTIOUS), float(seen.min()) if len(seen) else _CAUTIOUS)
    kept = confidence >= value
    needed = math.ceil(math.log(1 - _CERTAINTY) / math.log(precision))
    return Threshold(value, bool(shown.any()), int(kept.sum()), int(right[kept].sum()), needed)
