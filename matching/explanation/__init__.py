"""Why a listing got its answer, in words for a pricing analyst."""

from matching.explanation.build import explain
from matching.explanation.parts import CandidateExplanation, Explanation, Influence, Span

__all__ = ["CandidateExplanation", "Explanation", "Influence", "Span", "explain"]
