"""What the messages on `listings` say. This runs once for every message, so it is kept short."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import msgspec
from confluent_kafka import Message
from msgspec import Struct

from matching import Listing
from matching.messages import Source, UnusableRecordError, decode_listing, event_key, parse_event_key
from workers.kafka.reader import header, offset_of
from workers.stream.dead_letters import Refused

REQUEST_HEADER = "shelfmatch-request"
YEAR_9999_MS = 253_370_764_800_000


class Request(Struct, frozen=True, forbid_unknown_fields=True):
    """The header that makes a message a request to answer an earlier one again, and not a new scrape."""

    offset: int
    """Where the listing first stood, in this same partition."""
    received_at: datetime
    known: int
    """The sender saw the answers to everything before this offset, and none was for a later scrape."""
    needs: dict[str, int] = {}
    """The least version of each table that the answer may come from."""


class Arrival(Struct, gc=False):
    """A listing to answer. One that is withdrawn has an empty title."""

    listing: Listing
    key: bytes
    """The event's key, whatever key the message had."""
    source: Source
    received_at: datetime
    message: Message
    request: Request | None

    def refused(self, problem: UnusableRecordError) -> Refused:
        return Refused(problem, self.source, self.received_at, self.message.key(), self.message.value())


def read_arrivals(messages: Sequence[Message]) -> tuple[list[Arrival], list[Refused]]:
    """Each message ends in one of the two lists, in order. No content makes this raise."""
    arrivals, refused = [], []
    milliseconds, written_at = 0, _time(0)
    message: Any  # The client's annotations allow None for what a delivered record always has.
    for message in messages:
        if (stamp := message.timestamp()[1]) != milliseconds:  # Neighbours mostly share theirs.
            milliseconds, written_at = stamp, _time(stamp)
        source, received_at = Source(message.partition(), message.offset()), written_at
        payload = message.value()
        try:
            request = _request(message) if message.headers() else None
            if request:
                source, received_at = Source(source.partition, request.offset), request.received_at
            listing = withdrawn_listing(message.key()) if payload is None else decode_listing(payload)
        except UnusableRecordError as problem:
            refused.append(Refused(problem.with_traceback(None), source, received_at, message.key(), payload))
        else:
            key = event_key(listing.seller, listing.id)
            arrivals.append(Arrival(listing, key, source, received_at, message, request))
    return arrivals, refused


def withdrawn_listing(key: bytes | None) -> Listing:
    """What a tombstone stands for."""
    if (parsed := parse_event_key(key)) is None:
        raise UnusableRecordError("bad_tombstone", "a tombstone's key must be <seller>/<listing id>")
    seller, listing_id = parsed
    return Listing(title="", id=listing_id, seller=seller)


def _request(message: Message) -> Request | None:
    encoded = header(message, REQUEST_HEADER)
    if encoded is None:
        return None
    try:
        request = msgspec.json.decode(encoded, type=Request)
        if not 0 <= request.known <= offset_of(message):
            raise ValueError("`known` is not an earlier offset")
    except ValueError as error:
        problem = f"the header {REQUEST_HEADER} is unusable: {error}"
        raise UnusableRecordError("bad_request", problem) from None
    return request


def _time(milliseconds: int) -> datetime:
    """A record may have no time, or one in the wrong unit."""
    is_believable = 0 <= milliseconds < YEAR_9999_MS
    return datetime.fromtimestamp(milliseconds / 1000, UTC) if is_believable else datetime.now(UTC)
