"""The accessory classifier's training rows: guessed from listings, and open to correction in a file."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from matching.catalog import Catalog
from matching.errors import InputError
from matching.files import ReadOptions
from matching.files.columns import Layout
from matching.files.formats.sources import read_rows, row_error
from matching.files.labelled import ANSWERS
from matching.learning.accessories import Accessories
from matching.learning.title_words import title_words
from matching.messages.values import read_text
from matching.records import Listing
from matching.retrieval.shelf import Shelf
from matching.retrieval.vectors import parse_texts
from matching.rules import Rules
from matching.text import marks
from matching.text.spelling import tokens_of
from matching.text.tokens import TITLE

_FAR_BELOW = 0.25
_FEWEST_PRICES = 3
_NAME_WITHIN = 3
_LEADS_TITLES = 30
_LAYOUT = Layout("listings", {"title": "", "accessory": ""}, (("title", "accessory"),))


class Row(NamedTuple):
    title: str
    accessory: bool
    why: str = ""


def guess_rows(catalog: Catalog, listings: Sequence[Listing], rules: Rules) -> list[Row]:
    """A row for every distinct title, so that the classes keep the ratio that they really have."""
    listings = list({listing.title: listing for listing in listings}.values())
    shelf = Shelf(catalog, rules)
    query = shelf.read(listings)
    found = shelf.search(query, depth=1)
    nearest = dict(found.pairs[["listing", "row"]][::-1].tolist())
    fitting = [_fits_something(tokens_of(query.documents, at)) for at in range(len(listings))]

    offers: dict[tuple[int, str | None], list[float]] = defaultdict(list)
    for at, row in nearest.items():
        if (price := listings[at].price) and not fitting[at]:
            offers[row, listings[at].currency].append(price)

    def is_far_cheaper(listing: Listing, row: int) -> bool:
        """Than the nearest product, or where that has no price, than the other listings nearest to it."""
        product, others = catalog.products[row], offers[row, listing.currency]
        comparable = not (listing.currency and product.currency and listing.currency != product.currency)
        usual = product.price if comparable else None
        usual = usual or (statistics.median(others) if len(others) >= _FEWEST_PRICES else None)
        return bool(listing.price and usual and listing.price < _FAR_BELOW * usual)

    reasons = [
        "for" if fitting[at] else "price" if at in nearest and is_far_cheaper(listing, nearest[at]) else ""
        for at, listing in enumerate(listings)
    ]
    return [Row(listing.title, bool(why), why) for listing, why in zip(listings, reasons, strict=True)]


def _fits_something(tokens: np.ndarray) -> bool:
    """True of "case for ..." and "... for Nikon D90", and not of "shampoo for dry hair"."""
    tokens = tokens[(tokens["field"] == TITLE) & (tokens["marks"] & marks.IN_BUNDLE == 0)]
    for at in np.flatnonzero(tokens["marks"] & marks.FOR)[:1]:
        after = tokens[at + 1 : at + 1 + _NAME_WITHIN]
        names_product = (after["marks"] & marks.IN_CODE).any() or (after["brandness"] > _LEADS_TITLES).any()
        return bool(names_product or (tokens["marks"][:at] & marks.ACCESSORY).any())
    return False


def read_accessory_rows(path: Path, options: ReadOptions) -> list[Row]:
    rows = []
    for row in read_rows(path, _LAYOUT, options):
        title, answer = (read_text(row.fields.get("title")), str(row.fields.get("accessory")).strip().lower())
        if row.fault or not title or answer not in ANSWERS:
            raise row_error(path, row, row.fault or "give it a `title`, and true or false as `accessory`")
        rows.append(Row(title, ANSWERS[answer]))
    return rows


def fit_accessories(rows: Sequence[Row], rules: Rules) -> Accessories:
    is_accessory = np.array([row.accessory for row in rows], np.bool_)
    if is_accessory.all() or not is_accessory.any():
        raise InputError(
            f"{is_accessory.sum():,} of {len(rows):,} titles are accessories; "
            "to tell them from products, give listings of both kinds"
        )
    return Accessories.fit(title_words(parse_texts([row.title for row in rows], rules)), is_accessory)
