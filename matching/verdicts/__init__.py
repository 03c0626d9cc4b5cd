"""People's decisions about listings: what they say, how they bind the matcher, and which to ask for next."""

from matching.verdicts.audit import AUDIT_DAYS, Audit, Estimate, audits_in, estimate_precision
from matching.verdicts.labels import labels_from
from matching.verdicts.queue import AUDIT_EVERY, Entry, Filters, Queue, usefulness
from matching.verdicts.records import (
    Decision,
    Kind,
    ListingKey,
    Verdict,
    Verdicts,
    decode_verdict,
    encode_verdict,
)

__all__ = [
    "AUDIT_DAYS",
    "AUDIT_EVERY",
    "Audit",
    "Decision",
    "Entry",
    "Estimate",
    "Filters",
    "Kind",
    "ListingKey",
    "Queue",
    "Verdict",
    "Verdicts",
    "audits_in",
    "decode_verdict",
    "encode_verdict",
    "estimate_precision",
    "labels_from",
    "usefulness",
]
