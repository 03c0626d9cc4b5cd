"""Measuring a matcher against labels: `measure(answer_labels(matcher, labels))`."""

from matching.evaluation.outcomes import RANKS, Outcome, answer_labels
from matching.evaluation.scores import FIGURES, Scores, format_share, measure

__all__ = ["FIGURES", "RANKS", "Outcome", "Scores", "answer_labels", "format_share", "measure"]
