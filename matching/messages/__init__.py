"""The JSON that scrapers, product systems and pricing systems exchange with shelfmatch."""

from matching.messages.events import WITHDRAWN, Event, Source, decode_event, encode_event, match_event
from matching.messages.keys import event_key, parse_event_key
from matching.messages.limits import MAX_RECORD_BYTES, Refusal, UnusableRecordError
from matching.messages.listings import LISTING_FIELDS, decode_listing, listing_from_mapping
from matching.messages.products import PRODUCT_FIELDS, decode_product, encode_product, product_from_mapping

__all__ = [
    "LISTING_FIELDS",
    "MAX_RECORD_BYTES",
    "PRODUCT_FIELDS",
    "WITHDRAWN",
    "Event",
    "Refusal",
    "Source",
    "UnusableRecordError",
    "decode_event",
    "decode_listing",
    "decode_product",
    "encode_event",
    "encode_product",
    "event_key",
    "listing_from_mapping",
    "match_event",
    "parse_event_key",
    "product_from_mapping",
]
