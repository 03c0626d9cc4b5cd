"""Whether the price of a listing that is the product can be compared with the product's."""

import numpy as np

from matching.compiled import Record, compiled
from matching.decision import outcomes
from matching.decision.policy import BY_TITLE, CONSUMABLE
from matching.text import marks
from matching.text.offers import price_ratio


@compiled
def check_offer(listing: Record, product: Record, policy: Record, says_more: bool, decision: Record) -> None:
    decision.status = outcomes.RELATED
    bundled = marks.BUNDLE | marks.IN_BUNDLE
    if is_price_far(listing, product, policy.max_price_ratio, decision):
        decision.status, decision.reason = outcomes.REVIEW, outcomes.PRICE_GAP
    elif listing.marks & ~product.marks & marks.NOT_NEW:
        decision.relation = outcomes.NOT_NEW
    elif listing.marks & bundled and not product.marks & bundled:
        decision.relation = outcomes.BUNDLE
    elif (
        product.marks & ~listing.marks & marks.NOT_NEW
        or (product.marks & marks.BUNDLE and not listing.marks & bundled)
        or (decision.pack_factor != 1 and not comes_in_packs(listing, product, policy))
    ):
        decision.status, decision.reason = outcomes.REVIEW, outcomes.CONFLICT
    elif decision.pack_factor != 1:
        decision.relation = outcomes.OTHER_PACK
    elif says_more and is_price_far(listing, product, np.sqrt(policy.max_price_ratio), decision):
        # Words of its own and a price of its own suggest a part, a fake or a larger size.
        decision.status, decision.reason = outcomes.REVIEW, outcomes.PRICE_GAP
    else:
        decision.status = outcomes.MATCHED


@compiled
def is_price_far(listing: Record, product: Record, limit: float, decision: Record) -> bool:
    ratio = price_ratio(listing, product) / decision.pack_factor
    return bool(ratio > limit or ratio * limit < 1)


@compiled
def comes_in_packs(listing: Record, product: Record, policy: Record) -> bool:
    if listing.mass == product.mass and listing.volume == product.volume:
        return not listing.marks & product.marks & marks.DURABLE or listing.pieces == product.pieces
    if policy.consumable == BY_TITLE:
        return not (listing.marks | product.marks) & (marks.DURABLE | marks.TECHNICAL)
    return bool(policy.consumable == CONSUMABLE)
