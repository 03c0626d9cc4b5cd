"""Catalogs and listings from files."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

from matching.catalog import Catalog
from matching.errors import InputError
from matching.files.columns import LISTINGS, PRODUCTS
from matching.files.formats.sources import read_rows, row_error, source_name
from matching.files.formats.tables import Row
from matching.files.options import ReadOptions
from matching.messages import UnusableRecordError, listing_from_mapping, product_from_mapping
from matching.records import Listing, Product

log = logging.getLogger(__name__)

_SHOWN = 5


def read_catalog(path: str | Path, options: ReadOptions | None = None) -> Catalog:
    """Refuses the whole file for one bad row: without its product, a listing could match a sibling."""
    path = Path(path)
    products = []
    first_rows: dict[str, int] = {}
    repeats: dict[str, list[int]] = {}
    unpriced: list[tuple[int, object]] = []
    for row in read_rows(path, PRODUCTS, options or ReadOptions()):
        product = _product(path, row)
        products.append(product)
        if (first := first_rows.setdefault(product.id, row.number)) != row.number:
            repeats.setdefault(product.id, [first]).append(row.number)
        if product.price is None and row.fields.get("price") not in (None, ""):
            unpriced.append((row.number, row.fields["price"]))

    if not products:
        raise InputError(f"{source_name(path)} holds no products; export the catalog again")
    if repeats:
        raise InputError(f"{source_name(path)}: {_describe(repeats)}; give each product its own id")
    if unpriced:
        message = "%s: %d of the prices are zero, ambiguous or unreadable and count as absent (row %d: %.40r)"
        log.warning(message, source_name(path), len(unpriced), *unpriced[0])
    return Catalog(products)


def _product(path: Path, row: Row) -> Product:
    if row.fault:
        raise row_error(path, row, row.fault)
    try:
        return product_from_mapping(row.fields)
    except UnusableRecordError as error:
        raise row_error(path, row, _with_hint(error, row)) from None


def _describe(repeats: dict[str, list[int]]) -> str:
    shown = [
        f"id {product_id!r} is in rows {', '.join(map(str, rows[:_SHOWN]))}{', ...' * (len(rows) > _SHOWN)}"
        for product_id, rows in list(repeats.items())[:_SHOWN]
    ]
    more = len(repeats) - _SHOWN
    return "duplicate ids: " + "; ".join(shown) + (f"; and {more:,} more" if more > 0 else "")


def read_listings(
    path: str | Path,
    options: ReadOptions | None = None,
    *,
    row_ids: bool = True,
    on_bad_row: Callable[[InputError], None] | None = None,
) -> Iterator[Listing]:
    """Listings one at a time, in the file's order.

    With `row_ids`, a listing with no id or URL is numbered by its place among the records, from 1.
    A bad row raises InputError, or is handed to `on_bad_row` and passed over.
    """
    path = Path(path)
    for place, row in enumerate(read_rows(path, LISTINGS, options or ReadOptions()), 1):
        try:
            listing = listing_of_row(path, row, str(place) if row_ids else None)
        except InputError as error:
            if on_bad_row is None:
                raise
            on_bad_row(error)
        else:
            yield listing


def listing_of_row(path: Path, row: Row, default_id: str | None) -> Listing:
    if row.fault:
        raise row_error(path, row, row.fault)
    try:
        return listing_from_mapping(row.fields, default_id)
    except UnusableRecordError as error:
        raise row_error(path, row, _with_hint(error, row)) from None


def _with_hint(error: UnusableRecordError, row: Row) -> str:
    field = {"no_id": "id", "no_title": "title"}.get(error.reason)
    hint = f" (--column {field}=NAME reads it from another column)"
    return f"{error}{hint}" if field and field not in row.fields else str(error)
