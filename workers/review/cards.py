"""A listing and its candidates, made ready for the template."""

import re
from typing import NamedTuple

from matching import Listing, Product
from matching.explanation import CandidateExplanation, Explanation
from matching.verdicts import Verdict
from workers.review.backlog import Case
from workers.review.desk import Desk, fingerprint
from workers.verdicts.events import listing_of

CANDIDATES = 6
_ALWAYS_SHOWN = 3
_WORTH_SHOWING = 0.02
_WEB_LINK = re.compile(r"https?://[^\s/]", re.IGNORECASE)


class Difference(NamedTuple):
    attribute: str
    listing: str
    product: str
    conflicts: bool


class Card(NamedTuple):
    explained: CandidateExplanation
    attributes: list[Difference]
    price_gap: float | None
    """How much dearer the listing is than the product, as a share."""
    is_rejected: bool


class Sheet(NamedTuple):
    case: Case
    listing: Listing
    link: str | None
    verdict: Verdict
    fingerprint: str
    reasons: list[str]
    cards: list[Card]


def sheet_of(desk: Desk, case: Case, query: str) -> Sheet:
    """With a `query`, the cards are the products that it finds."""
    matcher, listing, verdict = desk.matcher, listing_of(case.event), desk.store[case.key]
    explanation = matcher.explain(listing)
    explained = {candidate.product.id: candidate for candidate in explanation.candidates}
    standing = verdict.standing
    if query:
        wanted = desk.search(query)
    else:
        # The workers may have another model, and what they published must be among the choices.
        published = [case.audited, standing.product_id, *(c.product_id for c in case.event.candidates[:1])]
        open_to_choose = [key for key in explained if key not in standing.excluded]
        likely = [key for key in open_to_choose if explained[key].score >= _WORTH_SHOWING]
        choices = dict.fromkeys(filter(None, [*published, *open_to_choose[:_ALWAYS_SHOWN], *likely]))
        wanted = [key for key in choices if key not in standing.excluded]
    wanted = [key for key in wanted if key in matcher.catalog]
    if others := [key for key in wanted if key not in explained]:
        explained = {c.product.id: c for c in matcher.explain(listing, also=others).candidates} | explained

    cards = [
        Card(
            explained[key],
            _differences(listing, explanation, explained[key]),
            _price_gap(listing, explained[key].product),
            key in standing.excluded,
        )
        for key in wanted
    ]
    link = listing.url if listing.url and _WEB_LINK.match(listing.url) else None
    return Sheet(case, listing, link, verdict, fingerprint(listing, verdict), _reasons(explanation), cards)


def _reasons(explanation: Explanation) -> list[str]:
    """Without what rules out the lesser candidates, which their own cards show."""
    lesser = tuple(f"{candidate.product.id} is ruled out" for candidate in explanation.candidates[1:])
    return [rule for rule in explanation.rules if not rule.startswith(lesser)]


def _differences(
    listing: Listing, explanation: Explanation, candidate: CandidateExplanation
) -> list[Difference]:
    """Conflicts first, then whatever else the two state."""
    ours, theirs = explanation.attributes, candidate.attributes
    brand = candidate.product.brand
    if brand and re.search(rf"(?<!\w){re.escape(brand)}(?!\w)", listing.title, re.IGNORECASE):
        ours = {"brand": [brand], **ours}  # Most listings have their brand only in the title.
    return [
        Difference(
            name, ", ".join(ours.get(name, ())), ", ".join(theirs.get(name, ())), name in candidate.conflicts
        )
        for name in dict.fromkeys([*candidate.conflicts, *ours, *theirs])
    ]


def _price_gap(listing: Listing, product: Product) -> float | None:
    currencies = {listing.currency, product.currency} - {None}
    return (
        listing.price / product.price - 1 if listing.price and product.price and len(currencies) < 2 else None
    )
