"""The match event, which the worker publishes and `shelfmatch match` prints."""

from datetime import datetime

import msgspec
from msgspec import Raw, Struct

from matching.answers import Candidate, Match, Reason, Related, Status
from matching.errors import InputError
from matching.records import Listing

EVENT_SCHEMA = 1


class Source(Struct, frozen=True, gc=False):
    """Where the listing stands in the `listings` topic."""

    partition: int
    offset: int


class Event(Struct, frozen=True, gc=False, omit_defaults=True):
    """The answer for one listing. `product_id` is set only when `price` can be compared as it is."""

    schema: int
    seller: str
    listing_id: str
    status: Status
    product_id: str | None
    confidence: float
    reason: Reason
    price: float | None
    currency: str | None
    in_stock: bool | None
    related: Related | None
    observed_at: datetime | None
    source: Source | None
    candidates: list[Candidate]
    model: str
    catalog_version: int | None
    listing: Raw
    similar: list[Candidate] | None = None


class _Versioned(Struct):
    schema: int


WITHDRAWN = Match("unmatched", None, 0.0, "withdrawn", [])
"""The answer to a tombstone."""

_decode = msgspec.json.Decoder(Event).decode

encode_event = msgspec.json.Encoder().encode
"""An event as JSON on one line."""


def match_event(
    listing: Listing,
    match: Match,
    model: str,
    catalog_version: int | None = None,
    source: Source | None = None,
    record_time: datetime | None = None,
) -> Event:
    """`record_time` is the Kafka record's time, which stands in for a missing `scraped_at`."""
    return Event(
        EVENT_SCHEMA,
        listing.seller,
        listing.id,
        match.status,
        match.product_id,
        match.confidence,
        match.reason,
        listing.price,
        listing.currency,
        listing.in_stock,
        match.related,
        listing.scraped_at or record_time,
        source,
        match.candidates,
        model,
        catalog_version,
        listing.received,
        match.similar,
    )


def decode_event(payload: bytes) -> Event:
    try:
        schema = msgspec.json.decode(payload, type=_Versioned).schema
        if schema > EVENT_SCHEMA:
            raise InputError(f"the event has schema {schema}, newer than {EVENT_SCHEMA}; upgrade shelfmatch")
        return _decode(payload)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a match event: {error}") from None
