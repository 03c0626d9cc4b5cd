"""The decision: which product it is, then whether its price can be compared."""

from matching.compiled import Array, Record, Records, compiled, kernel
from matching.decision import outcomes
from matching.decision.offers import check_offer, comes_in_packs, is_price_far
from matching.decision.outcomes import NONE, Outcomes
from matching.decision.ranking import rank, share_probability, weigh_identifiers
from matching.features.pairs import Comparison
from matching.retrieval.pins import SAME_GTIN, SAME_MPN, SETTLED
from matching.text import marks
from matching.text.offers import price_ratio

_LIKE_PRICE = 1.5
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
        share_probability(pairs)
        weigh_identifiers(pairs, sides)
        best, runner_up = rank(pairs, out.rows[which[searched]], out.scores[which[searched]])

        decision.row = decision.repack_row = decision.relation = NONE
        decision.status, decision.reason = outcomes.UNMATCHED, outcomes.NO_CANDIDATE
        if best >= 0:
            pair, product = pairs[best], products[pairs[best].row]
            policy = policies[product.block]
            decision.row, decision.pack_factor = pair.row, pair.pack_factor
            if _identify(pairs, best, runner_up, policy, decision):
                says_more = pair.evidence not in (SAME_MPN, SETTLED) and sides[best, 0].missing_rarest > 0
                check_offer(listing, product, policy, says_more, decision)
            else:
                doubted = decision.status == outcomes.REVIEW and decision.reason == outcomes.BY_MODEL
                if doubted and is_price_far(listing, product, policy.max_price_ratio, decision):
                    decision.reason = outcomes.PRICE_GAP
                decision.repack_row = _likeliest_other_pack(listing, products, policies, pairs, sides)


@compiled
def _vetoes(listing: Record, product: Record, policy: Record, pair: Record) -> int:
    conflicts = pair.conflicts
    if pair.pack_factor != 1:
        # Another pack is the same product, to be priced by the factor. Another kettle size is not.
        conflicts &= ~marks.AMOUNT if comes_in_packs(listing, product, policy) else -1
    if listing.marks & product.marks & marks.GTIN and pair.evidence < SAME_GTIN and pair.pack_factor == 1:
        conflicts |= marks.GTIN
    # Only an identifier or a like price shows that "3 pcs" on one side is what the other side sells too.
    if (
        pair.count_unsure
        and pair.pack_factor == 1
        and not 1 / _LIKE_PRICE < price_ratio(listing, product) < _LIKE_PRICE
    ):
        conflicts |= 0 if pair.evidence >= SAME_MPN and listing.pieces == 0 else marks.PACK
    conflicts |= product.marks & ~listing.marks & marks.NOT_NEW
    if (
        listing.marks & ~product.marks & marks.DESCRIBED_NOT_NEW
        and not (listing.marks | product.marks) & marks.NOT_NEW
    ):
        conflicts |= marks.NOT_NEW  # Descriptions also advertise other offers, so a person must look.
    if pair.evidence >= SAME_MPN:
        conflicts &= ~marks.WORDING
    if pair.evidence == SAME_GTIN:
        conflicts &= ~marks.BRAND  # Brand fields often name a parent company or a distributor.
    return 0 if pair.evidence == SETTLED else int(conflicts & policy.primary)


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
        decision.reason = _reason_for(pair.evidence)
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
def _reason_for(evidence: int) -> int:
    if evidence == SETTLED:
        return outcomes.BY_VERDICT
    if evidence == SAME_GTIN:
        return outcomes.BY_GTIN
    return outcomes.BY_MPN if evidence == SAME_MPN else outcomes.BY_MODEL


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
        if closer and comes_in_packs(listing, product, policies[product.block]):
            row, best = pair.row, share
    return row
