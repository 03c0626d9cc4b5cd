"""How far `confidence` can be trusted, taking the first candidate as the answer whatever the status."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from matching.evaluation.outcomes import Outcome


class Point(NamedTuple):
    """What answering at `threshold` and above gives."""

    threshold: float
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall) if self.recall else 0.0


class Bin(NamedTuple):
    """Listings of similar confidence. In a calibrated model, `confidence` and `share_right` agree."""

    confidence: float
    share_right: float
    listings: int


def precision_recall(outcomes: Sequence[Outcome]) -> list[Point]:
    """One point for each confidence, highest first. No threshold can split listings that tie."""
    with_product = sum(bool(outcome.label.right) for outcome in outcomes)
    if not with_product:
        return []
    points = []
    answers = right = 0
    for confidence, tied in groupby(sorted(_judged(outcomes), reverse=True), key=lambda pair: pair[0]):
        for _, is_right in tied:
            answers += 1
            right += is_right
        points.append(Point(confidence, right / answers, right / with_product))
    return points


def calibration(outcomes: Sequence[Outcome], bins: int = 10) -> list[Bin]:
    found = []
    for _, members in groupby(sorted(_judged(outcomes)), key=lambda pair: min(int(pair[0] * bins), bins - 1)):
        confidences, rights = zip(*members, strict=True)
        found.append(Bin(sum(confidences) / len(rights), sum(rights) / len(rights), len(rights)))
    return found


def _judged(outcomes: Sequence[Outcome]) -> list[tuple[float, bool]]:
    return [(o.match.confidence, is_right) for o in outcomes if (is_right := o.first_is_right) is not None]
