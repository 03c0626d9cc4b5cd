"""Shortlists each listing's likeliest products, and describes each against its rivals."""

import numpy as np

from matching.compiled import Array, Record, Records, compiled, float32, kernel
from matching.features.alignment import ASIDE, FOUND
from matching.features.columns import EITHER, HARMS, HELPS, Feature, row_type
from matching.features.pairs import Comparison, documents_of, strengths_of
from matching.retrieval.pins import RETRIEVED
from matching.text.documents import Document, document

FEATURES = (
    Feature("first_score", HELPS, "the pair on its own"),
    Feature("lead", HELPS, "the lead over the best other candidate"),
    Feature("lead_over_all", HELPS, "the lead over all other candidates together"),
    Feature("close_rivals", HARMS, "how many other candidates are nearly as good"),
    Feature("similarity_lead", HELPS, "the titles' similarity, against the other candidates'"),
    Feature("listing_share_lead", HELPS, "how much of the listing it explains, against the other candidates"),
    Feature("product_share_lead", HELPS, "how much of it the listing names, against the other candidates"),
    Feature("code_lead", HELPS, "the shared model code, against the other candidates'"),
    Feature("price_lead", HELPS, "the closeness in price, against the best other candidate's"),
    Feature("explained_by_it_alone", HELPS, "words of the listing that no other candidate has"),
    Feature("explained_by_others", HARMS, "words of the listing that it lacks and other candidates have"),
    Feature("explained_beyond_rival", HELPS, "words of the listing that it has and the best other lacks"),
    Feature("explained_by_rival", HARMS, "words of the listing that it lacks and the best other has"),
    Feature("unconfirmed", HARMS, "words that set it apart from the best other, and that the listing lacks"),
    Feature("rival_unconfirmed", EITHER, "words that set the best other apart, and that the listing lacks"),
    Feature("like_rival", EITHER, "how alike it and the best other candidate are"),
)
RIVAL_ROW = row_type(FEATURES)

SHORTLIST = 4
_HOPELESS = -4.5
_HOPELESS_BEHIND = 5.0
_NO_RIVAL = -9.0


def shortlist(comparison: Comparison) -> Array:
    """The numbers of the pairs that deserve a second look, given their first scores."""
    chosen = np.zeros(len(comparison.pairs), np.bool_)
    _choose(comparison.pairs, comparison.starts, chosen)
    return chosen.nonzero()[0]


def describe_rivals(comparison: Comparison, chosen: Array) -> Records:
    rows = np.zeros(len(chosen), RIVAL_ROW)
    _describe_all(comparison, chosen, rows)
    return rows


@kernel
def _choose(pairs: Records, starts: Array, chosen: Array) -> None:
    for searched in range(len(starts) - 1):
        for number in range(starts[searched], starts[searched + 1]):
            score, ahead, best = pairs[number].first_score, 0, float32(_HOPELESS)
            for other in pairs[starts[searched] : starts[searched + 1]]:
                ahead += other.first_score > score
                best = max(best, other.first_score)
            hopeful = ahead < SHORTLIST and score > max(_HOPELESS, best - _HOPELESS_BEHIND)
            chosen[number] = hopeful or pairs[number].evidence != RETRIEVED or pairs[number].any_pack


@kernel
def _describe_all(comparison: Comparison, chosen: Array, rows: Records) -> None:
    searched = 0
    for at in range(len(chosen)):
        number, out = chosen[at], rows[at]
        while comparison.starts[searched + 1] <= number:
            searched += 1
        start, stop = comparison.starts[searched], comparison.starts[searched + 1]
        rival = _describe_leads(comparison, number, start, stop, out)
        listing, product = documents_of(comparison, number)
        _describe_explained(listing, comparison, number, rival, start, stop, out)
        if rival >= 0:
            other = document(comparison.products, comparison.pairs[rival].product)
            out.unconfirmed, out.like_rival = _set_apart(
                product, strengths_of(comparison, number, listing, product)[1], other
            )
            out.rival_unconfirmed, _ = _set_apart(
                other, strengths_of(comparison, rival, listing, other)[1], product
            )
            out.price_lead = comparison.rows[rival].price_distance - comparison.rows[number].price_distance
        else:
            out.price_lead = np.nan


@compiled
def _describe_leads(comparison: Comparison, number: int, start: int, stop: int, out: Record) -> int:
    """Returns the number of the best other pair, or -1."""
    score, rival, best = comparison.pairs[number].first_score, -1, _NO_RIVAL
    odds, similarity, listing_share, product_share, code = np.exp(_NO_RIVAL), 0.0, 0.0, 0.0, 0.0
    for other in range(start, stop):
        if other == number:
            continue
        pair, sides = comparison.pairs[other], comparison.sides[other]
        if rival < 0 or pair.first_score > best:
            rival, best = other, pair.first_score
        odds += np.exp(pair.first_score)
        out.close_rivals += pair.first_score > score - 2
        similarity = max(similarity, pair.similarity)
        listing_share = max(listing_share, sides[0].found_share)
        product_share = max(product_share, sides[1].found_share)
        code = max(code, sides[1].best_code_found)
    sides = comparison.sides[number]
    out.first_score, out.lead, out.lead_over_all = score, score - max(best, _NO_RIVAL), score - np.log(odds)
    out.similarity_lead = comparison.pairs[number].similarity - similarity
    out.listing_share_lead = sides[0].found_share - listing_share
    out.product_share_lead = sides[1].found_share - product_share
    out.code_lead = sides[1].best_code_found - code
    return rival


@compiled
def _describe_explained(
    listing: Document, comparison: Comparison, number: int, rival: int, start: int, stop: int, out: Record
) -> None:
    strengths, pairs = comparison.strengths, comparison.pairs
    for at in range(len(listing.tokens)):
        weight, own = listing.tokens[at].weight, strengths[pairs[number].found_at + at]
        if weight == 0 or own == ASIDE:
            continue
        others = float32(0.0)
        for other in range(start, stop):
            if other != number:
                others = max(others, strengths[pairs[other].found_at + at])
        rivals = max(strengths[pairs[rival].found_at + at], 0.0) if rival >= 0 else 0.0
        out.explained_by_it_alone += weight * max(own - others, 0.0)
        out.explained_by_others += weight * max(others - own, 0.0)
        out.explained_beyond_rival += weight * max(own - rivals, 0.0)
        out.explained_by_rival += weight * max(rivals - own, 0.0)


@compiled
def _set_apart(product: Document, in_listing: Array, sibling: Document) -> tuple[float, float]:
    """The weight of the product's words that neither sibling nor listing has, and the siblings' overlap."""
    unconfirmed = shared = total = 0.0
    for at in range(len(product.tokens)):
        token, in_sibling = product.tokens[at], False
        for other in sibling.tokens:
            in_sibling |= other.hash == token.hash
        total += token.weight
        shared += token.weight * in_sibling
        unconfirmed += token.weight * (not in_sibling and 0 <= in_listing[at] < FOUND)
    return unconfirmed, shared / (total + 1e-6)
