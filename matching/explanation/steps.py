"""The decision, retold as sentences."""

from collections.abc import Iterator, Sequence

from matching.answers import Match
from matching.compiled import Record
from matching.explanation.parts import Attributes, CandidateExplanation
from matching.records import Listing

_IDENTIFIED_BY = {
    "gtin": "The barcode is this product's, and nothing in the titles conflicts with it.",
    "mpn": "The part number is this product's.",
    "verdict": "A person has decided this.",
}
_RULED_OUT_BECAUSE = {
    "accessory": "one is an accessory for the other",
    "wording": "the titles read alike, but one word stands in place of another",
    "amount": "a title gives a sum, a fraction or a choice of amounts, so the amount sold is unclear",
}


def retell(
    listing: Listing,
    attributes: Attributes,
    match: Match,
    candidates: Sequence[CandidateExplanation],
    policy: Record,
) -> Iterator[str]:
    subject = candidates[0]
    product, threshold = subject.product, f"{policy['match_threshold']:.3g}"
    if listing.category and match.left_block:
        yield f"The category {listing.category!r} did not settle it, so the whole catalog was searched."
    for candidate in candidates:
        for name in candidate.vetoes:
            difference = _difference(name, attributes, candidate.attributes)
            yield f"{candidate.product.id} is ruled out: {difference}."

    if match.reason in _IDENTIFIED_BY:
        yield _IDENTIFIED_BY[match.reason]
    elif match.reason == "ambiguous":
        yield f"{product.id} and another product fit about equally well, so neither is chosen."
    elif match.reason == "price_gap":
        yield (
            f"It looks like {product.id}, but its price ({listing.price:g}) and the catalog's "
            f"({product.price:g}) are too far apart for the same amount. The limit is "
            f"{policy['max_price_ratio']:g} times, or its square root where the listing has words of its own."
        )
    elif match.reason == "conflict" and not subject.vetoes:
        yield f"It looks like {product.id}, but the barcode, or the condition, extras or size sold, disagree."
    elif match.reason == "model" and match.status in ("review", "unmatched"):
        doubt = (
            "worth a look"
            if match.status == "review"
            else f"under {policy['review_threshold']:.3g} is no match"
        )
        yield f"The best score is {match.confidence:.3f} and a match needs {threshold}: {doubt}."
    elif match.reason == "model" and subject.score >= policy["match_threshold"]:
        yield f"The score, {subject.score:.3f}, reaches the {threshold} that a match needs."

    if related := match.related:
        yield {
            "other_pack": f"It is {product.id} in a pack that holds {related.pack_factor} times as much.",
            "not_new": "It is not new, so its price is not comparable.",
            "bundle": "It comes with extras, so its price is not comparable.",
        }[related.relation]


def _difference(name: str, ours: Attributes, theirs: Attributes) -> str:
    if name in _RULED_OUT_BECAUSE:
        return _RULED_OUT_BECAUSE[name]
    values = [", ".join(side.get(name, ["none"])) for side in (ours, theirs)]
    return f"the listing's {name} is {values[0]}, and the product's is {values[1]}"
