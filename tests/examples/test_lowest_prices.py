from datetime import UTC, datetime

import pytest

from examples.lowest_prices import Offer, Offers

SINCE = datetime(2030, 1, 1, 6, tzinfo=UTC)
GONE = {"product_id": None, "price": None, "currency": None}


def event(listing_id, price, hour=12, **fields):
    return {
        "schema": 1,
        "seller": "shop",
        "listing_id": listing_id,
        "product_id": "P1",
        "price": price,
        "currency": "EUR",
        "in_stock": None,
        "related": None,
        "observed_at": f"2030-01-01T{hour:02}:00:00Z",
    } | fields


def lowest(*events):
    offers = Offers()
    for each in events:
        offers.apply(each)
    return offers.lowest(SINCE)


def related(comparable_price):
    return {"product_id": None, "related": {"product_id": "P1", "comparable_price": comparable_price}}


@pytest.mark.parametrize(
    "cheaper",
    [
        pytest.param([event("b", 5, in_stock=False)], id="out of stock"),
        pytest.param([event("b", 5, hour=3)], id="expired"),
        pytest.param([event("b", 5), event("b", 20, hour=13)], id="superseded"),
        pytest.param([event("b", 20, hour=13), event("b", 5)], id="superseded, and late"),
        pytest.param([event("b", 5), event("b", 5, product_id=None)], id="answered again"),
        pytest.param([event("b", 5), event("b", 5, hour=13) | GONE], id="withdrawn"),
        pytest.param([event("b", 5, hour=13) | GONE, event("b", 5)], id="withdrawn, and late"),
        pytest.param([event("b", 5, **related(None))], id="not new"),
        pytest.param([event("b", 5, currency=None)], id="no currency"),
        pytest.param([event("b", None)], id="no price"),
    ],
)
def test_an_offer_that_does_not_count(cheaper):
    assert lowest(event("a", 10), *cheaper) == [Offer("P1", "EUR", 10, "shop", "a")]


def test_another_pack_counts_at_its_comparable_price():
    assert lowest(event("a", 10), event("b", 48, **related(8))) == [Offer("P1", "EUR", 8, "shop", "b")]


def test_currencies_are_kept_apart():
    assert [offer.price for offer in lowest(event("a", 10), event("b", 7, currency="GBP"))] == [10, 7]


def test_a_newer_schema_is_refused():
    with pytest.raises(ValueError, match="schema 2"):
        lowest(event("a", 10, schema=2))
