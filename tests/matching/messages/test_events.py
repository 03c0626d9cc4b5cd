import json
from datetime import UTC, datetime
from pathlib import Path

import jsonschema
import pytest

from matching import Candidate, InputError, Listing, Match
from matching.messages import (
    MAX_RECORD_BYTES,
    WITHDRAWN,
    Source,
    decode_event,
    decode_listing,
    encode_event,
    event_key,
    match_event,
    parse_event_key,
)
from matching.messages.schemas import message_schemas

SCHEMAS = Path(__file__).parents[3] / "docs" / "schemas"
NOON = datetime(2027, 1, 2, 12, tzinfo=UTC)
MATCH = Match("matched", "P1", 0.993, "model", [Candidate("P1", 0.993)])
LISTING = {"id": 8841, "seller": "shop-a", "title": "Mug", "price": "449,00 €", "availability": True}


def encoded(**fields):
    listing = decode_listing(json.dumps(LISTING | fields).encode())
    return encode_event(match_event(listing, MATCH, "3f9c2ab1", 412, Source(3, 90211), NOON))


def test_an_event_has_the_documented_fields():
    assert json.loads(encoded()) == {
        "schema": 1,
        "seller": "shop-a",
        "listing_id": "8841",
        "status": "matched",
        "product_id": "P1",
        "confidence": 0.993,
        "reason": "model",
        "price": 449.0,
        "currency": "EUR",
        "in_stock": True,
        "related": None,
        "observed_at": "2027-01-02T12:00:00Z",
        "source": {"partition": 3, "offset": 90211},
        "candidates": [{"product_id": "P1", "score": 0.993}],
        "model": "3f9c2ab1",
        "catalog_version": 412,
        "listing": LISTING,
    }


def test_scraped_at_comes_before_the_record_s_time():
    assert json.loads(encoded(scraped_at="2027-01-02T10:30+01:00"))["observed_at"] == "2027-01-02T09:30:00Z"


def test_a_withdrawal_is_unmatched():
    event = json.loads(
        encode_event(match_event(Listing("", "1", "a"), WITHDRAWN, "m", 1, Source(0, 5), NOON))
    )
    assert (event["status"], event["reason"], event["listing"]) == ("unmatched", "withdrawn", None)
    jsonschema.validate(event, message_schemas()["event"])


def test_the_largest_listing_s_event_fits_in_a_kafka_message():
    fields = {"id": "\x01" * 4096, "seller": "\x01" * 4096, "title": "Mug"}
    listing = decode_listing(json.dumps(fields).encode().ljust(MAX_RECORD_BYTES))
    match = Match("review", None, 0.5, "ambiguous", [Candidate("語" * 256, 1 / 3)] * 50)
    event = encode_event(match_event(listing, match, "3f9c2ab1", 412, Source(3, 90211), NOON))
    assert len(event_key(listing.seller, listing.id) + event) < 999_000


def test_events_read_back_unless_they_are_newer():
    assert encode_event(decode_event(encoded())) == encoded()
    with pytest.raises(InputError, match="upgrade"):
        decode_event(b'{"schema": 2}')
    with pytest.raises(InputError, match="not a match event"):
        decode_event(b'{"schema": 1}')


def test_keys_escape_the_seller_alone():
    assert event_key("a/b%2F", "x/y%") == b"a%2Fb%252F/x/y%"
    assert parse_event_key(b"a%2Fb%252F/x/y%") == ("a/b%2F", "x/y%")


@pytest.mark.parametrize("key", [None, b"", b"8841", b"/1", b"a/", b"100%/1", b"a%2f/1", b"\xff/1"])
def test_other_keys_name_no_listing(key):
    assert parse_event_key(key) is None


@pytest.mark.parametrize("name", ["listing", "product", "event"])
def test_the_published_schemas_are_current(name):
    remedy = f"run: shelfmatch schema {name} > docs/schemas/{name}.json"
    assert json.loads((SCHEMAS / f"{name}.json").read_text()) == message_schemas()[name], remedy


@pytest.mark.parametrize(
    ("name", "good", "flaw"),
    [
        ("listing", LISTING, {"id": None}),
        ("listing", {"url": "https://a.example/1", "title": "Mug"}, {"title": " "}),
        ("product", {"id": 1, "title": "Mug", "colour": "blue"}, {"id": ""}),
        ("event", json.loads(encoded()), {"status": "review"}),
    ],
)
def test_the_schemas_tell_good_from_bad(name, good, flaw):
    schema = message_schemas()[name]
    jsonschema.validate(good, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(good | flaw, schema)
