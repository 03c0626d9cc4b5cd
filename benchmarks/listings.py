"""Any number of listings made from a set's, with no title repeated."""

import random
import re
import sys
from collections.abc import Iterator
from itertools import cycle

import msgspec
from msgspec.structs import replace
from stdnum import ean

from matching import LabelledSet, Listing
from matching.messages import event_key

RUNS = re.compile(r"\d+|[^\W\d_]+")
SELLERS = 40
FOREIGN_WORDS = ("günstig", "expédié", "доставка", "envío", "正品")


def distinct_listings(test: LabelledSet) -> Iterator[Listing]:
    """The set's listings over and over, each time with another word that shops use and the catalog does not.

    No two titles have the same words, in any case, order or punctuation, so no cache of answers could help.
    """
    listings = [label.listing for label in test.labels]
    catalog_words = {run for product in test.catalog for run in RUNS.findall(product.title.casefold())}
    shop_words = {run for listing in listings for run in RUNS.findall(listing.title.casefold())}
    extra_words = sorted(word for word in shop_words - catalog_words if word.isalpha() and len(word) > 3)
    choose = random.Random(0).choice
    seen: set[int] = set()
    for listing in cycle(listings):
        if len(seen) > len(listings) * len(extra_words) / 2:
            sys.exit(f"error: {test.name} is too small to give so many distinct titles; ask for fewer")
        title = f"{listing.title} {choose(extra_words)}"
        words = hash(frozenset(RUNS.findall(title.casefold())))
        if words not in seen:
            seen.add(words)
            yield replace(listing, title=title, id=str(len(seen)), seller=f"shop-{len(seen) % SELLERS}")


def tidy_message(listing: Listing) -> dict[str, object]:
    """What a careful scraper sends."""
    return {
        "id": listing.id,
        "seller": listing.seller,
        "title": listing.title,
        "category": listing.category,
        "price": _invented_price(listing),
        "currency": "EUR",
    }


def messy_message(listing: Listing) -> dict[str, object]:
    """The price as text, a barcode that the catalog lacks, a title beyond ASCII, and no category."""
    number = int(listing.id)
    barcode = f"400{number:09}"
    return {
        "id": listing.id,
        "seller": listing.seller,
        "title": f"{listing.title} – {FOREIGN_WORDS[number % len(FOREIGN_WORDS)]}",
        "gtin": barcode + ean.calc_check_digit(barcode),
        "price": f"{_invented_price(listing):,.2f} €".translate(str.maketrans(",.", ".,")),
    }


def as_record(message: dict[str, object]) -> tuple[bytes, bytes]:
    """Its key and value on `listings`."""
    return event_key(str(message["seller"]), str(message["id"])), msgspec.json.encode(message)


def _invented_price(listing: Listing) -> float:
    return (2000 + int(listing.id) * 7919 % 150_000) / 100
