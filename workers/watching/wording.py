"""The parts of an event in words. They hold scraped text, so pass them through `printable`."""

import msgspec

from matching.messages import Event


class _Titled(msgspec.Struct):
    title: str


def title_of(event: Event) -> str:
    listing = msgspec.json.decode(event.listing, type=_Titled | None)
    return listing.title if listing else "(withdrawn)"


def price_of(event: Event) -> str:
    return "" if event.price is None else f"{event.price:,.2f} {event.currency or ''}".rstrip()


def product_of(event: Event) -> str | None:
    """The product that the event is about: for `review`, the likeliest."""
    if event.related:
        return event.related.product_id
    if event.status == "review" and event.candidates:
        return event.candidates[0].product_id
    return event.product_id


def reason_of(event: Event) -> str:
    related = event.related
    if related is None:
        return event.reason
    if related.pack_factor is None:
        return related.relation
    each = "" if related.comparable_price is None else f", {related.comparable_price:,.2f} each"
    return f"{related.relation} x{related.pack_factor:g}{each}"
