"""The figures that say how good a matcher is."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, get_args

from msgspec import Struct

from matching.answers import Status
from matching.evaluation.curves import Point, precision_recall
from matching.evaluation.outcomes import Outcome


class Scores(Struct, frozen=True):
    """A share is None when there is nothing to take it of."""

    listings: int
    with_product: int
    statuses: dict[str, int]
    right: int
    wrong: int
    unjudged: int
    """Answers that labelled pairs say nothing about. They count neither way."""
    precision: float | None
    recall: float | None
    best_f1: float | None
    best_f1_threshold: float | None
    recall_at_95_precision: float | None
    recall_at_99_precision: float | None
    top_1: float | None
    success_at_5: float | None
    ndcg_at_5: float | None
    retrieval_recall: float | None


class Figure(NamedTuple):
    field: str
    name: str
    meaning: str


FIGURES = (
    Figure("precision", "Precision", "right answers over answers"),
    Figure("recall", "Recall", "right answers over listings that have a product"),
    Figure("best_f1", "Best F1", "first candidate, at the best threshold on confidence"),
    Figure("recall_at_95_precision", "Recall at 95% precision", "the most that a threshold gives"),
    Figure("recall_at_99_precision", "Recall at 99% precision", "the most that a threshold gives"),
    Figure("top_1", "Top-1", "the first candidate is right"),
    Figure("success_at_5", "Success@5", "one of the first five is right"),
    Figure("ndcg_at_5", "NDCG@5", "the same, worth less further down"),
    Figure("retrieval_recall", "Retrieval recall", "retrieval returned a right product"),
)


def measure(outcomes: Sequence[Outcome]) -> Scores:
    with_product = sum(bool(outcome.label.right) for outcome in outcomes)
    statuses = Counter(outcome.match.status for outcome in outcomes)
    answers = Counter(outcome.answer_is_right for outcome in outcomes if outcome.answer is not None)
    ranks = [rank for outcome in outcomes if (rank := outcome.rank)]
    curve = precision_recall(outcomes)
    best = max(curve, key=lambda point: point.f1, default=None)

    def of_those_with_product(count: float) -> float | None:
        return count / with_product if with_product else None

    judged = answers[True] + answers[False]
    return Scores(
        listings=len(outcomes),
        with_product=with_product,
        statuses={status: statuses[status] for status in get_args(Status)},
        right=answers[True],
        wrong=answers[False],
        unjudged=answers[None],
        precision=answers[True] / judged if judged else None,
        recall=of_those_with_product(answers[True]),
        best_f1=best.f1 if best else of_those_with_product(0),
        best_f1_threshold=best.threshold if best else None,
        recall_at_95_precision=_recall_at(0.95, curve) if with_product else None,
        recall_at_99_precision=_recall_at(0.99, curve) if with_product else None,
        top_1=of_those_with_product(ranks.count(1)),
        success_at_5=of_those_with_product(len(ranks)),
        # Any one right product is a whole answer, so only the first earns a gain, and the ideal is 1.
        ndcg_at_5=of_those_with_product(sum(1 / math.log2(rank + 1) for rank in ranks)),
        retrieval_recall=of_those_with_product(sum(outcome.retrieved for outcome in outcomes)),
    )


def _recall_at(precision: float, curve: list[Point]) -> float:
    return max((point.recall for point in curve if point.precision >= precision), default=0.0)


def format_share(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.3f}"
