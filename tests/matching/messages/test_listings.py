import json
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from matching.messages import (
    LISTING_FIELDS,
    MAX_RECORD_BYTES,
    PRODUCT_FIELDS,
    UnusableRecordError,
    decode_listing,
    decode_product,
    encode_product,
    event_key,
    listing_from_mapping,
    parse_event_key,
    product_from_mapping,
)


def listing(**fields):
    return decode_listing(json.dumps({"id": "1", "title": "Mug"} | fields).encode())


def nested(depth):
    return b'{"id": "1", "title": "Mug", "x": ' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"


def test_the_message_is_passed_on_byte_for_byte():
    payload = '{"id": 7, "title": "Café", "price": 4.50, "other": {"a": [1]}}'.encode()
    assert bytes(decode_listing(payload).received) == payload


def test_a_pretty_printed_message_becomes_one_line():
    received = bytes(decode_listing(b'{\r\n "id": 7,\r\n "title": "a\\nb"\r\n}\n').received)
    assert received == b'{"id":7,"title":"a\\nb"}'


@pytest.mark.parametrize(
    ("fields", "seller", "listing_id"),
    [
        ({"id": 8841}, "unknown", "8841"),
        ({"id": 8841.0}, "unknown", "8841"),
        ({"id": 0}, "unknown", "0"),
        ({"id": 2**70, "seller": 17}, "17", str(2**70)),
        (
            {"id": "", "url": "https://u@Shop.example:8443/p?x=1"},
            "shop.example",
            "https://u@Shop.example:8443/p?x=1",
        ),
        ({"seller": "a", "url": "https://shop.example/p"}, "a", "1"),
        ({"seller": None, "url": "/p/1"}, "unknown", "1"),
    ],
)
def test_seller_and_id(fields, seller, listing_id):
    found = listing(**fields)
    assert (found.seller, found.id) == (seller, listing_id)


@pytest.mark.parametrize("empty", [None, ""])
def test_null_and_empty_mean_absent(empty):
    found = listing(**dict.fromkeys(LISTING_FIELDS[2:], empty))
    assert found == msgspec.structs.replace(listing(), received=found.received)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("price", float("nan")),
        ("price", True),
        ("price", {"amount": 3}),
        ("brand", ["Ferro"]),
        ("brand", "x" * 5000),
        ("gtin", 4.0123e22),
        ("availability", "ask us"),
        ("scraped_at", "01/02/2027"),
        ("scraped_at", 0),
    ],
)
def test_an_unreadable_field_costs_only_itself(name, value):
    found = listing(category="Mugs", **{name: value})
    assert found == msgspec.structs.replace(
        listing(category="Mugs"), unreadable=(name,), received=found.received
    )


@pytest.mark.parametrize(
    ("value", "in_stock"),
    [(True, True), (False, False), (0, False), ("https://schema.org/InStock", True), ("out_of_stock", False)],
)
def test_availability(value, in_stock):
    assert listing(availability=value).in_stock is in_stock


@pytest.mark.parametrize(
    "value",
    [
        "2027-01-02T09:30:00Z",
        "2027-01-02 15:00+05:30",
        "2027-01-02T09:30",
        1798882200,
        1798882200000,
        "1798882200",
    ],
)
def test_scraped_at(value):
    assert listing(scraped_at=value).scraped_at == datetime(2027, 1, 2, 9, 30, tzinfo=UTC)


def test_half_an_emoji_is_replaced():
    assert listing(title="Mug \ud83d", note="\udc00").title == "Mug \ufffd"


@pytest.mark.parametrize(
    ("payload", "reason"),
    [
        (b"", "empty"),
        (b'{"id": 1, "title": "a"', "invalid_json"),
        (b'{"id": 1, "title": "\xe9"}', "invalid_utf8"),
        (b'{"id": 1, "title": "a", "other": "\xe9"}', "invalid_utf8"),
        (b'{"id": "\\ud83d", "title": "a"}', "invalid_utf8"),
        (b"[]", "not_an_object"),
        (b"null", "not_an_object"),
        (b'{"id": 1}', "no_title"),
        (b'{"id": 1, "title": " "}', "no_title"),
        (b'{"id": 1, "title": 5}', "no_title"),
        (b'{"title": "a"}', "no_id"),
        (b'{"id": true, "title": "a"}', "no_id"),
        pytest.param(b'{"id": 1, "title": "%s"}' % (b"a" * 4097), "field_too_long", id="long title"),
        pytest.param(b'{"id": 1, "title": "a"}'.ljust(MAX_RECORD_BYTES + 1), "too_large", id="large"),
        pytest.param(nested(51), "too_deep", id="deep"),
        pytest.param(nested(100_000), "too_deep", id="very deep"),
    ],
)
def test_refusals_name_their_reason(payload, reason):
    for decode in (decode_listing, decode_product):
        with pytest.raises(UnusableRecordError) as refusal:
            decode(payload)
        assert refusal.value.reason == reason


def test_what_is_just_within_the_limits_is_read():
    assert decode_listing(nested(50)).id == "1"
    assert listing(title="[" * 4096, description="d" * 800_000).unreadable == ()


texts = st.text(st.characters() | st.sampled_from("\ud83d\n/%1"), max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)
records = st.dictionaries(st.sampled_from(LISTING_FIELDS) | texts, values).map(
    {"id": "1", "title": "Mug"}.__or__
)


def outcome(read, given):
    try:
        found = read(given)
    except UnusableRecordError as error:
        return error.reason
    received = bytes(found.received)
    assert b"\n" not in received
    assert isinstance(json.loads(received.decode(), parse_constant=pytest.fail), dict)
    assert parse_event_key(event_key(found.seller, found.id)) == (found.seller, found.id)
    return msgspec.structs.replace(found, received=None)


@given(records, st.sampled_from([None, 1]))
def test_bytes_and_mappings_give_the_same_listing_or_refusal(fields, indent):
    payload = json.dumps(fields, indent=indent).encode()
    assert outcome(decode_listing, payload) == outcome(listing_from_mapping, json.loads(payload))


@given(records, st.integers(0, 60), st.binary(max_size=3))
def test_damaged_bytes_give_a_sound_listing_or_a_refusal(fields, at, noise):
    payload = json.dumps(fields).encode()
    assert outcome(decode_listing, payload[:at] + noise + payload[at + 1 :])


@given(records)
def test_a_product_survives_the_catalog_topic(fields):
    product = decode_product(b'{"id": 1, "title": "Mug", "price": "1.299,5", "colour": "blue"}')
    with suppress(UnusableRecordError):
        product = decode_product(json.dumps(fields).encode())
    assert decode_product(encode_product(product)) == product


@given(st.dictionaries(st.sampled_from(PRODUCT_FIELDS), texts | st.integers() | st.floats(), max_size=3))
def test_bytes_and_mappings_give_the_same_product_or_refusal(fields):
    def read(reader, given):
        try:
            return reader(given)
        except UnusableRecordError as error:
            return error.reason

    payload = json.dumps({"id": "1", "title": "Mug"} | fields).encode()
    assert read(decode_product, payload) == read(product_from_mapping, json.loads(payload))


def test_a_product_s_fields_are_read_like_a_listing_s():
    product = decode_product(
        b'{"id": 7, "title": "Mug", "gtin": 12, "price": "\xc2\xa35", "brand": [], "Size": 2}'
    )
    assert msgspec.to_builtins(product) == {
        **{"id": "7", "title": "Mug", "gtin": "12", "price": 5, "currency": "GBP"},
        "extra": {"Size": "2"},
    }
