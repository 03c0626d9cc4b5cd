"""Decisions in words."""

from matching.verdicts import Decision


def claim(decision: Decision) -> str:
    if decision.kind == "none":
        return "is in no catalog entry"
    return f"{'is' if decision.kind == 'is' else 'is not'} {decision.product_id}"


def describe(decision: Decision) -> str:
    return f"{claim(decision)} ({decision.by}, {decision.at:%F %R} UTC)"
