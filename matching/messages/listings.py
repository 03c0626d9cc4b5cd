"""Reading listings. This runs once for every message, so the usual case is kept short."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from matching.messages.limits import MAX_DEPTH, MAX_RECORD_BYTES, MAX_TEXT, UnusableRecordError
from matching.messages.objects import as_object, decode_object, encode_object, too_large
from matching.messages.prices import read_price
from matching.messages.values import read_availability, read_host, read_text, read_time
from matching.records import Listing

Text = Annotated[str, Meta(max_length=MAX_TEXT)]


class ListingMessage(Struct, gc=False):
    """One offer of a competitor. It needs a title, and an id or a URL. Other fields are passed on."""

    title: Text
    id: Text | int | None = None
    url: Text | None = None
    seller: Text | None = None
    brand: Text | None = None
    category: Text | None = None
    gtin: Text | int | None = None
    mpn: Text | None = None
    price: Text | float | None = None
    currency: Text | None = None
    condition: Text | None = None
    availability: Text | bool | None = None
    description: str | None = None
    scraped_at: Text | float | None = None


LISTING_FIELDS: tuple[str, ...] = ListingMessage.__struct_fields__
_IDENTIFYING = ("id", "url", "seller")
_decode = msgspec.json.Decoder(ListingMessage).decode
_REPLACEMENT = "\ufffd".encode()
_NEWLINE, _RETURN, _BRACKET, _BRACE = b"\n\r[{"


def decode_listing(payload: bytes, default_id: str | None = None) -> Listing:
    """The listing in a JSON message. `default_id` serves when it has neither `id` nor `url`.

    Raises UnusableRecordError, and nothing else, whatever the bytes are.
    """
    if len(payload) > MAX_RECORD_BYTES:
        raise too_large(payload)
    try:
        message = _decode(payload)
        # The decoder skips unknown fields unchecked, and the event passes them on.
        if not payload.isascii():
            payload.decode()
    except (ValueError, RecursionError):
        return listing_from_mapping(decode_object(payload), default_id)
    nested = _BRACKET in payload or payload.rfind(_BRACE) > 0
    if nested and payload.count(b"[") + payload.count(b"{") > MAX_DEPTH:
        decode_object(payload)  # Only parsing tells nesting from brackets in a text.
    if _NEWLINE in payload or _RETURN in payload:
        payload = msgspec.json.format(payload, indent=-1)
    return _listing(message, payload, default_id, ())


def listing_from_mapping(fields: Mapping[str, object], default_id: str | None = None) -> Listing:
    """The listing that `decode_listing` gives for these fields as JSON."""
    payload = encode_object(as_object(dict(fields)))
    if b"null" not in payload and _REPLACEMENT not in payload:  # So `encode_object` mended nothing.
        with suppress(msgspec.ValidationError):
            return _listing(_decode(payload), payload, default_id, ())
    return _listing_by_field(fields, payload, default_id)


def _listing_by_field(fields: Mapping[str, object], payload: bytes, default_id: str | None) -> Listing:
    """Reads each field alone, so that an unreadable one costs only itself."""
    known: dict[str, Any] = {"title": required_title(fields)}
    unreadable = []
    for name in LISTING_FIELDS[1:]:
        value = fields.get(name)
        if value is None:
            continue
        if _is_kept_as_it_is(name, value):
            known[name] = value
            continue
        text = read_text(value.isoformat() if isinstance(value, date) else value)
        if name in _IDENTIFYING and text is not None:
            check_identifier(name, value, text)
        if text is None or (len(text) > MAX_TEXT and name != "description"):
            unreadable.append(name)
        else:
            known[name] = text
    return _listing(ListingMessage(**known), payload, default_id, tuple(unreadable))


def _is_kept_as_it_is(name: str, value: object) -> bool:
    if isinstance(value, bool):
        return name == "availability"
    return name == "price" and isinstance(value, (int, float))


def required_title(fields: Mapping[str, object]) -> str:
    title = fields.get("title")
    if not isinstance(title, str) or not title.strip():
        raise _no_title()
    _check_length("title", title)
    return read_text(title) or ""


def check_identifier(name: str, value: object, text: str) -> None:
    """Refuses a field of the key that is damaged: as absent or mended, it could take another's key."""
    _check_length(name, text)
    if isinstance(value, str) and value != text:
        raise UnusableRecordError("invalid_utf8", f"`{name}` holds half a character; send whole ones")


def _check_length(name: str, text: str) -> None:
    if len(text) > MAX_TEXT:
        raise UnusableRecordError(
            "field_too_long", f"`{name}` has {len(text):,} characters; the limit is {MAX_TEXT:,}"
        )


def _no_title() -> UnusableRecordError:
    return UnusableRecordError("no_title", "`title` is missing, empty or not text; every record needs one")


def _listing(
    message: ListingMessage, payload: bytes, default_id: str | None, unreadable: tuple[str, ...]
) -> Listing:
    if not message.title.strip():
        raise _no_title()
    url = message.url or None
    listing_id = "" if message.id is None else str(message.id)
    if not listing_id.strip():
        listing_id = url if url and url.strip() else default_id or ""
        if not listing_id:
            raise UnusableRecordError("no_id", "there is no usable `id` or `url`; a listing needs one")

    price, currency, unreadable_price = read_price(message.price, message.currency)
    if unreadable_price:
        unreadable += unreadable_price
    in_stock = scraped_at = None
    if message.availability is not None and message.availability != "":
        in_stock = read_availability(message.availability)
        if in_stock is None:
            unreadable += ("availability",)
    if message.scraped_at is not None and message.scraped_at != "":
        scraped_at = read_time(message.scraped_at)
        if scraped_at is None:
            unreadable += ("scraped_at",)

    # In the order of Listing's fields: passing them by name takes twice as long.
    return Listing(
        message.title,
        listing_id,
        message.seller or (url and read_host(url)) or "unknown",
        message.brand or None,
        message.category or None,
        str(message.gtin) if message.gtin else None,
        message.mpn or None,
        price,
        currency,
        message.condition or None,
        message.description or None,
        url,
        in_stock,
        scraped_at,
        unreadable,
        Raw(payload),
    )
