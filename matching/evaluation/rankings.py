"""Measures a method that only ranks products, and decides nothing."""

from collections.abc import Sequence

from matching.answers import Candidate, Match
from matching.evaluation.outcomes import Outcome
from matching.evaluation.scores import Scores, measure
from matching.labels import Label

RANKING_FIGURES = ("best_f1", "top_1", "success_at_5", "ndcg_at_5")


def measure_rankings(labels: Sequence[Label], rankings: Sequence[list[Candidate]]) -> Scores:
    """Only the RANKING_FIGURES mean anything."""
    return measure(
        [
            Outcome.of(label, Match("review", None, ranked[0].score if ranked else 0.0, "model", ranked))
            for label, ranked in zip(labels, rankings, strict=True)
        ]
    )
