"""The decision: which product it is, then whether its price can be compared."""

import math

import numpy as np

from matching.compiled import Array, Record, Records, compiled, kernel
from matching.decision import outcomes
from matching.decision.outcomes import NONE, Outcomes
from matching.decision.policy import BY_TITLE, CONSUMABLE
from matching.features.pairs import Comparison, price_ratio
from matching.retrieval.pins import SAME_GTIN, SAME_MPN, SETTLED
from matching.text import marks

_BARCODE_SCORE = 0.995
_TIE = 0.5
"""A second candidate with this share of the first one's score makes a tie."""
_REPACK_SHARE = 0.55
"""How many of the words must be shared before another pack is considered."""


@kernel
def decide(
    listings: Records,
    products: Records,
    policies: Records,
    comparison: Comparison,
    which: Array,
    out: Outcomes,
) -> None:
    """Decide the listings numbered `which`, whose pairs `comparison` holds in that order."""
    for searched in range(len(which)):
        start, stop = comparison.starts[searched], comparison.starts[searched + 1]
        pairs, sides = comparison.pairs[start:stop], comparison.sides[start:stop]
        listing, decision = listings[which[searched]], out.decisions[which[searched]]
        for pair in pairs:
            pair.vetoes = _vetoes(listing, products[pair.row], policies[products[pair.row].block], pair)
        _weigh_identifiers(pairs, sides)
        best, runner_up = _rank(pairs, out.rows[which[searched]], out.scores[which[searched]])

        decision.row = decision.repack_row = decision.relation = NONE
        decision.status, decision.reason, decision.vetoes = outcomes.UNMATCHED, outcomes.NO_CANDIDATE, 0
        if best >= 0:
            pair, product = pairs[best], products[pairs[best].row]
            decision.row, decision.vetoes, decision.pack_factor = pair.row, pair.vetoes, pair.pack_factor
            if _identify(pairs, best, runner_up, policies[product.block], decision):
                _check_offer(listing, product, policies[product.block], decision)
            else:
                decision.repack_row = _likeliest_other_pack(listing, products, policies, pairs, sides)


@compiled
def _vetoes(listing: Record, product: Record, policy: Record, pair: Record) -> int:
    conflicts = pair.conflicts
    if pair.pack_factor != 1:
        # Another pack is the same product, to be priced by the factor. Another kettle size is not.
        conflicts &= ~marks.AMOUNT if _comes_in_packs(listing, product, policy) else -1
    if listing.marks & product.marks & marks.GTIN and pair.evidence < SAME_GTIN and pair.pack_factor == 1:
        conflicts |= marks.GTIN
    if pair.evidence == SAME_GTIN:
        conflicts &= ~marks.BRAND  # Brand fields often name a parent company or a distributor.
    return 0 if pair.evidence == SETTLED else int(conflicts & policy.primary)


@compiled
def _comes_in_packs(listing: Record, product: Record, policy: Record) -> bool:
    if listing.mass == product.mass and listing.volume == product.volume:
        return not listing.marks & product.marks & marks.DURABLE or listing.pieces == product.pieces
    if policy.consumable == BY_TITLE:
        return not (listing.marks | product.marks) & (marks.DURABLE | marks.TECHNICAL)
    return bool(policy.consumable == CONSUMABLE)


@compiled
def _weigh_identifiers(pairs: Records, sides: Records) -> None:
    """Let a verdict or a barcode override the trees' scores."""
    holders, held, settled, best_other = 0, 0.0, False, 0.0
    for at in range(len(pairs)):
        settled |= pairs[at].evidence == SETTLED
        if _holds_barcode(pairs[at], sides[at]):
            holders, held = holders + 1, held + pairs[at].score + 1e-9
        elif pairs[at].vetoes & ~marks.GTIN == 0:
            best_other = max(best_other, pairs[at].score)
    # A title that plainly names another product is a conflict like any other.
    if not settled and (holders == 0 or (best_other > 0.9 and held < 0.02)):
        return
    for at in range(len(pairs)):
        pair = pairs[at]
        if settled:
            pair.score = pair.evidence == SETTLED
        elif _holds_barcode(pair, sides[at]):
            pair.score = max(_BARCODE_SCORE, held) * (pair.score + 1e-9) / held
        else:
            pair.score = min(pair.score, (1 - _BARCODE_SCORE) * pair.score)


@compiled
def _holds_barcode(pair: Record, sides: Records) -> bool:
    """A barcode is believed unless an attribute conflicts or the titles have nothing in common."""
    return bool(pair.evidence == SAME_GTIN and pair.vetoes == 0 and sides[0].found_weight > 0)


@compiled
def _rank(pairs: Records, rows: Array, scores: Array) -> tuple[int, float]:
    """Fill in the best candidates. Returns the position of the first, and the score of the second."""
    best, runner_up = -1, 0.0
    for place in range(len(rows)):
        rows[place], scores[place] = NONE, 0.0
    for at in range(len(pairs)):
        pair, place = pairs[at], 0
        for other in pairs:
            place += other.score > pair.score or (other.score == pair.score and other.row < pair.row)
        if place < len(rows):
            rows[place], scores[place] = pair.row, pair.score
        if place == 0:
            best = at
        elif place == 1:
            runner_up = pair.score
    return best, runner_up


@compiled
def _identify(pairs: Records, best: int, runner_up: float, policy: Record, decision: Record) -> bool:
    """Set the reason, and the status too unless the listing is surely that product."""
    pair, total, barcode_elsewhere = pairs[best], 0.0, False
    for other in pairs:
        total += other.score
        barcode_elsewhere |= other.evidence == SAME_GTIN and pair.evidence < SAME_GTIN
    tied = runner_up >= _TIE * pair.score and total >= policy.review_threshold
    plausible = pair.score >= policy.review_threshold
    decision.status = outcomes.REVIEW
    if pair.vetoes or barcode_elsewhere:
        decision.reason = outcomes.CONFLICT
        if pair.score < 0.5 and not barcode_elsewhere and pair.evidence != SAME_GTIN:
            decision.status = outcomes.UNMATCHED
    elif tied:
        decision.reason = outcomes.AMBIGUOUS
    elif pair.score >= policy.match_threshold:
        decision.reason = (
            outcomes.BY_VERDICT
            if pair.evidence == SETTLED
            else outcomes.BY_GTIN
            if pair.evidence == SAME_GTIN
            else outcomes.BY_MPN
            if pair.evidence == SAME_MPN
            else outcomes.BY_MODEL
        )
        return True
    elif pair.evidence == SAME_GTIN:
        decision.reason = outcomes.CONFLICT
    else:
        decision.status, decision.reason = (
            outcomes.REVIEW if plausible else outcomes.UNMATCHED,
            outcomes.BY_MODEL,
        )
    return False


@compiled
def _check_offer(listing: Record, product: Record, policy: Record, decision: Record) -> None:
    decision.status = outcomes.RELATED
    if listing.marks & ~product.marks & marks.NOT_NEW:
        decision.relation = outcomes.NOT_NEW
    elif listing.marks & (marks.BUNDLE | marks.IN_BUNDLE) and not product.marks & (
        marks.BUNDLE | marks.IN_BUNDLE
    ):
        decision.relation = outcomes.BUNDLE
    elif product.marks & ~listing.marks & (marks.NOT_NEW | marks.BUNDLE) or (
        decision.pack_factor != 1 and not _comes_in_packs(listing, product, policy)
    ):
        decision.status, decision.reason = outcomes.REVIEW, outcomes.CONFLICT
    elif abs(math.log(price_ratio(listing, product) / decision.pack_factor)) > np.log(policy.max_price_ratio):
        decision.status, decision.reason = outcomes.REVIEW, outcomes.PRICE_GAP
    elif decision.pack_factor != 1:
        decision.relation = outcomes.OTHER_PACK
    else:
        decision.status = outcomes.MATCHED


@compiled
def _likeliest_other_pack(
    listing: Record, products: Records, policies: Records, pairs: Records, sides: Records
) -> int:
    row, best = NONE, _REPACK_SHARE
    for at in range(len(pairs)):
        pair, product = pairs[at], products[pairs[at].row]
        if pair.pack_factor == 1 and pair.score > 0.5:
            return NONE
        share = (sides[at, 0].found_share + sides[at, 1].found_share) / 2
        closer = pair.pack_factor != 1 and not pair.vetoes and share > best
        if closer and _comes_in_packs(listing, product, policies[product.block]):
            row, best = pair.row, share
    return row
