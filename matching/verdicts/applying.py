"""Matching under verdicts. They settle which product a listing is; the offer checks still run."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from matching.answers import Candidate, Match
from matching.records import Listing
from matching.retrieval.pins import EXCLUDED, SETTLED, PinsByListing, pin
from matching.retrieval.shelf import Shelf
from matching.verdicts.records import Standing, Verdict, Verdicts
from matching.verdicts.titles import still_the_same

Answer = Callable[[Sequence[Listing], PinsByListing], list[Match]]


def match_under(verdicts: Verdicts, listings: Sequence[Listing], shelf: Shelf, answer: Answer) -> list[Match]:
    """A listing with no verdict costs one look-up. `answer` runs the matcher with pinned products."""
    found = [verdicts.get((listing.seller, listing.id)) for listing in listings]
    judged = {at: verdict for at, verdict in enumerate(found) if verdict and verdict.decisions}
    outdated = _outdated_titles(judged, listings, shelf, answer)

    rows, pins, lapsed, in_no_entry = shelf.catalog.rows, PinsByListing(), [], []
    for at, verdict in judged.items():
        gone = outdated.get(at, set())
        standing = Standing.after(decision for decision in verdict.decisions if decision.title not in gone)
        if verdict.title in gone or (standing.product_id and standing.product_id not in rows):
            lapsed.append(at)
        elif standing.in_no_entry:
            in_no_entry.append(at)
        elif standing.product_id:
            pin(pins, at, rows[standing.product_id], SETTLED)
        for product_id in standing.excluded:
            if product_id in rows:
                pin(pins, at, rows[product_id], EXCLUDED)

    matches = answer(listings, pins)
    _hold_back_runners_up(matches, [at for at in pins if at in judged], listings, answer)
    for at in lapsed:
        matches[at] = replace(matches[at], status="review", reason="lapsed", product_id=None, related=None)
    for at in in_no_entry:
        ruled_out = [Candidate(candidate.product_id, 0.0) for candidate in matches[at].candidates]
        matches[at] = Match("unmatched", None, 0.0, "verdict", ruled_out, None, matches[at].left_block)
    return matches


def _hold_back_runners_up(
    matches: list[Match], pinned: Sequence[int], listings: Sequence[Listing], answer: Answer
) -> None:
    """Rejecting one of two tied products does not prove the other: the title may fit neither for sure."""
    promoted = [at for at in pinned if matches[at].identified and matches[at].reason != "verdict"]
    if promoted:
        for at, unaided in zip(promoted, answer([listings[at] for at in promoted], {}), strict=True):
            if unaided.identified != matches[at].identified:
                matches[at] = replace(
                    matches[at], status="review", reason="ambiguous", product_id=None, related=None
                )


def _outdated_titles(
    judged: dict[int, Verdict], listings: Sequence[Listing], shelf: Shelf, answer: Answer
) -> dict[int, set[str]]:
    """For each listing, the judged titles that were of another product than its title is now."""
    changed = [
        (at, title)
        for at, verdict in judged.items()
        for title in {decision.title for decision in verdict.decisions}
        if title is not None and title != listings[at].title
    ]
    if not changed:
        return {}
    products = [judged[at].standing.product_id for at, _ in changed]
    current = [listings[at] for at, _ in changed]
    same = still_the_same(
        shelf,
        [title for _, title in changed],
        [listing.title for listing in current],
        [_states_amount(shelf, product_id) for product_id in products],
    )
    # A title may be rewritten from end to end. That is harmless if it alone leads to the settled product.
    unaided = answer([Listing(listing.title) for listing in current], {})

    outdated: dict[int, set[str]] = {}
    for (at, title), is_same, product_id, match in zip(changed, same, products, unaided, strict=True):
        named = match.identified
        if not is_same and not (title == judged[at].title and named and named == product_id):
            outdated.setdefault(at, set()).add(title)
    return outdated


def _states_amount(shelf: Shelf, product_id: str | None) -> bool:
    """Only then can the offer checks notice that the listing's amount has changed."""
    if product_id is None or product_id not in shelf.catalog:
        return False
    record = shelf.products.records[shelf.catalog.rows[product_id]]
    return any(record[amount] for amount in ("mass", "volume", "pack", "pieces"))
