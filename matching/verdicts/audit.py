"""The precision achieved on live data, from people's checks of a random sample of matches."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from matching.verdicts.records import Standing, Verdict

AUDIT_DAYS = 30
"""Older checks say little about today's model and catalog."""
_Z = 1.96


class Audit(NamedTuple):
    at: datetime
    was_right: bool


class Estimate(NamedTuple):
    """`low` and `high` bound the precision with 95% confidence (Wilson's interval)."""

    right: int
    checked: int

    @property
    def precision(self) -> float:
        return self.right / self.checked if self.checked else math.nan

    @property
    def low(self) -> float:
        return self._bound(-1) if self.right else 0.0

    @property
    def high(self) -> float:
        return self._bound(+1) if self.right < self.checked else 1.0

    def _bound(self, side: int) -> float:
        spread = _Z * math.sqrt(self.right * (1 - self.precision) + _Z**2 / 4)
        return (self.right + _Z**2 / 2 + side * spread) / (self.checked + _Z**2)


def audits_in(verdicts: Iterable[Verdict]) -> list[Audit]:
    """A check counts as what was finally decided about its title, so a corrected slip does not count."""
    audits = []
    for verdict in verdicts:
        for drawn in reversed(verdict.decisions):
            if drawn.audited:
                standing = Standing.after(d for d in verdict.decisions if d.title == drawn.title)
                if standing.is_final or drawn.audited in standing.excluded:
                    audits.append(Audit(drawn.at, standing.product_id == drawn.audited))
                break
    return audits


def estimate_precision(audits: Iterable[Audit]) -> Estimate:
    since = datetime.now(UTC) - timedelta(days=AUDIT_DAYS)
    recent = [audit.was_right for audit in audits if audit.at >= since]
    return Estimate(sum(recent), len(recent))
