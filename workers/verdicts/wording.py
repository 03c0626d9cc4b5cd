"""Decisions in words."""

from datetime import UTC

from matching import Match
from matching.verdicts import Decision


def claim(decision: Decision) -> str:
    if decision.kind == "none":
        return "is in no catalog entry"
    return f"{'is' if decision.kind == 'is' else 'is not'} {decision.product_id}"


def describe(decision: Decision) -> str:
    return f"{claim(decision)} ({decision.by}, {decision.at.astimezone(UTC):%F %R} UTC)"


def outcome(match: Match) -> str:
    """What a listing's event says once a decision applies."""
    if match.related:
        return f"It is now related ({match.related.relation.replace('_', ' ')})."
    if match.status == "review" and match.confidence == 1:
        cause = "price" if match.reason == "price_gap" else "condition, extras or size"
        return f"It stays unpublished because of its {cause}."
    if match.status == "matched" and match.reason != "verdict":
        return f"The model now matches it to {match.product_id}."
    return "It is still in doubt." if match.status == "review" else f"It is now {match.status}."
