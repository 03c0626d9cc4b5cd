"""A decision as a row of numbers, and its translation into a `Match`."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np

from matching.answers import Candidate, Match, Reason, Related, Relation, Status
from matching.compiled import Array, Records

STATUSES: tuple[Status, ...] = get_args(Status)
REASONS: tuple[Reason, ...] = get_args(Reason)
RELATIONS: tuple[Relation, ...] = get_args(Relation)

MATCHED, RELATED, REVIEW, UNMATCHED = map(STATUSES.index, ("matched", "related", "review", "unmatched"))
OTHER_PACK, NOT_NEW, BUNDLE = map(RELATIONS.index, ("other_pack", "not_new", "bundle"))
BY_MODEL, BY_GTIN, BY_MPN, BY_VERDICT = map(REASONS.index, ("model", "gtin", "mpn", "verdict"))
CONFLICT, AMBIGUOUS, PRICE_GAP, NO_CANDIDATE = map(
    REASONS.index, ("conflict", "ambiguous", "price_gap", "no_candidate")
)
NONE = -1

OUTCOME = np.dtype(
    [
        ("pack_factor", np.float64),
        ("row", np.int32),  # the product that the decision is about, or NONE
        ("repack_row", np.int32),  # a product that the listing may be another pack of, or NONE
        ("status", np.int8),
        ("reason", np.int8),
        ("relation", np.int8),
        ("left_block", np.bool_),
    ],
    align=True,
)


class Outcomes(NamedTuple):
    decisions: Records
    rows: Array
    """Each listing's best candidates, best first, padded with NONE."""
    scores: Array


def empty_outcomes(listings: int, candidates: int) -> Outcomes:
    shape = (listings, candidates)
    return Outcomes(np.zeros(listings, OUTCOME), np.full(shape, NONE, np.int32), np.zeros(shape))


def as_matches(outcomes: Outcomes, product_ids: Array, prices: Sequence[float] | Array) -> list[Match]:
    """`product_ids` holds each row's id, and then None. Whole columns are converted at once, for speed."""
    decisions, present = outcomes.decisions, outcomes.rows != NONE
    scores = outcomes.scores.round(4)
    flat = list(map(Candidate, product_ids[outcomes.rows[present]].tolist(), scores[present].tolist()))
    ends = present.sum(axis=1).cumsum().tolist()

    related: list[Related | None] = [None] * len(decisions)
    for at in np.flatnonzero(decisions["status"] == RELATED).tolist():
        related[at] = _related(decisions[at], product_ids, float(prices[at]))
    return list(
        map(
            Match,
            _STATUS_NAMES[decisions["status"]].tolist(),
            product_ids[np.where(decisions["status"] == MATCHED, decisions["row"], NONE)].tolist(),
            scores[:, 0].tolist(),
            _REASON_NAMES[decisions["reason"]].tolist(),
            [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)],
            related,
            decisions["left_block"].tolist(),
        )
    )


_STATUS_NAMES, _REASON_NAMES = np.array(STATUSES, object), np.array(REASONS, object)


def _related(decision: Records, product_ids: Array, price: float) -> Related:
    factor, row, _, _, _, relation, _ = decision.item()
    if relation != OTHER_PACK:
        return Related(product_ids[row], RELATIONS[relation])
    comparable = round(price / factor, 4) if price == price else None
    return Related(product_ids[row], "other_pack", float(f"{factor:.6g}"), comparable)
