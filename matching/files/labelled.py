"""Labels from files: labelled listings, labelled pairs, or clustered offers."""

import logging
from collections.abc import Iterator
from pathlib import Path

from matching.catalog import Catalog, block_name
from matching.errors import InputError
from matching.files.columns import LABELS
from matching.files.formats.sources import read_rows, row_error, source_name
from matching.files.formats.tables import Row
from matching.files.options import ReadOptions
from matching.files.reading import listing_of_row, read_catalog, read_listings
from matching.files.verdicts import verdicts_of_rows
from matching.labels import Label, LabelledSet
from matching.messages.values import read_text
from matching.records import Listing, Product
from matching.verdicts import labels_from

log = logging.getLogger(__name__)

ANSWERS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}

Pair = tuple[Row, Listing, str]
"""A row that says whether this listing is the product with this id."""


def read_labels(
    path: str | Path,
    catalog: str | Path | Catalog | None = None,
    options: ReadOptions | None = None,
    *,
    listings: str | Path | None = None,
) -> LabelledSet:
    """Reads any of the layouts of labels, which its columns tell apart.

    Pairs of names and clustered offers describe their products, and need no `catalog`.
    Pairs of ids need the file of `listings` that they refer to.
    """
    options = options or ReadOptions()
    if catalog is not None and not isinstance(catalog, Catalog):
        catalog = read_catalog(catalog, options)
    file = _LabelFile(Path(path), options)
    columns = {name for row in file.rows for name in row.fields}
    if listings is not None and columns & {"title", "external_name"}:
        log.warning("%s has its own titles, so %s is not read for it", file.name, listings)

    if {"external_name", "internal_name", "match"} <= columns:
        catalog = catalog or file.named_products()
        labels = file.merge(file.name_pairs(catalog), catalog)
    elif {"cluster_id", "cluster_label"} <= columns:
        catalog = catalog or file.clusters()
        labels = file.labelled_listings("cluster_id", catalog)
    elif "product_id" not in columns:
        raise InputError(f"{file.name} has no `product_id`; add it, or name it with --column product_id=NAME")
    elif catalog is None:
        raise InputError(f"{file.name} refers to products by id; name their catalog with --catalog")
    elif "verdict" in columns:
        labels = labels_from(verdicts_of_rows(file.path, file.rows, by="").values(), catalog)
        if not labels:
            raise InputError(f"{file.name} has no verdict with a title and a product of this catalog")
    elif "match" not in columns:
        labels = file.labelled_listings("product_id", catalog)
    elif "title" in columns:
        labels = file.merge(file.listing_pairs(), catalog)
    elif listings is None:
        raise InputError(f"{file.name} refers to listings by id; name their file with --listings")
    else:
        labels = file.merge(file.id_pairs(Path(listings), options), catalog)
    options.check_columns_found()
    _report_unreadable(file.name, labels)
    return LabelledSet(file.name, catalog, labels)


def _report_unreadable(name: str, labels: list[Label]) -> None:
    ids: dict[str, list[str]] = {}
    for label in labels:
        for field in label.listing.unreadable:
            ids.setdefault(field, []).append(label.listing.id)
    for field, found in ids.items():
        message = (
            "%s: `%s` is ambiguous or unreadable in %d of the listings and counts as absent (listing %.60r)"
        )
        log.warning(message, name, field, len(found), found[0])


class _LabelFile:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path, self.name = path, source_name(path)
        self.rows = list(read_rows(path, LABELS, options))
        if not self.rows:
            raise InputError(f"{self.name} holds no labels; it needs a row for each")
        for row in self.rows:
            if row.fault:
                raise row_error(path, row, row.fault)

    def labelled_listings(self, column: str, catalog: Catalog) -> list[Label]:
        labels = []
        for place, row in enumerate(self.rows, 1):
            given = row.fields.get(column)
            if not isinstance(given, list):
                text = read_text(given) or ""
                given = [text] if text in catalog else text.split("|")
            ids = [text for value in given if (text := (read_text(value) or "").strip())]
            right = frozenset(self._known(product_id, row, catalog) for product_id in ids)
            labels.append(Label(listing_of_row(self.path, row, str(place)), right))
        return labels

    def clusters(self) -> Catalog:
        products = {
            self._text(row, "cluster_id"): (self._text(row, "cluster_label"), _category(row))
            for row in reversed(self.rows)
        }
        return Catalog(Product(id, title, category=category) for id, (title, category) in products.items())

    def named_products(self) -> Catalog:
        products: dict[tuple[str, str], Product] = {}
        for row in self.rows:
            title, category = self._text(row, "internal_name"), _category(row)
            product = Product(str(len(products) + 1), title, category=category)
            products.setdefault((title, block_name(category)), product)
        return Catalog(products.values())

    def name_pairs(self, catalog: Catalog) -> Iterator[Pair]:
        by_title: dict[str, list[Product]] = {}
        for product in catalog:
            by_title.setdefault(product.title.strip(), []).append(product)
        listings: dict[tuple[str, str], Listing] = {}
        for row in self.rows:
            title, name = self._text(row, "external_name"), self._text(row, "internal_name")
            block = block_name(_category(row))
            if name not in by_title:
                raise row_error(self.path, row, f"no product is titled {name!r}; leave out --catalog")
            if (title, block) not in listings:
                offer = Row(row.number, {"title": title, "category": _category(row)})
                listings[title, block] = listing_of_row(self.path, offer, str(len(listings) + 1))
            for product in [p for p in by_title[name] if block_name(p.category) == block] or by_title[name]:
                yield row, listings[title, block], product.id

    def listing_pairs(self) -> Iterator[Pair]:
        listings: dict[tuple[str, str, str], Listing] = {}
        places: dict[str, int] = {}
        for row in self.rows:
            place = places.setdefault(self._text(row, "title"), len(places) + 1)
            listing = listing_of_row(self.path, row, str(place))
            listing = listings.setdefault((listing.seller, listing.id, listing.title), listing)
            yield row, listing, self._text(row, "product_id")

    def id_pairs(self, path: Path, options: ReadOptions) -> Iterator[Pair]:
        by_id: dict[str, list[Listing]] = {}
        for listing in read_listings(path, options):
            by_id.setdefault(listing.id, []).append(listing)
        for row in self.rows:
            listing_id = self._text(row, "id")
            found = by_id.get(listing_id, [])
            if len(found) != 1:
                cause = f"{path} has {len(found)} listings with id {listing_id!r}; it needs exactly one"
                raise row_error(self.path, row, cause)
            yield row, found[0], self._text(row, "product_id")

    def merge(self, pairs: Iterator[Pair], catalog: Catalog) -> list[Label]:
        """One label for each listing. A pair that is given as both right and wrong is right."""
        judged: dict[int, tuple[Listing, set[str], set[str]]] = {}
        for row, listing, product_id in pairs:
            answer = str(row.fields.get("match", "")).lower().removesuffix(".0")
            if answer not in ANSWERS:
                raise row_error(
                    self.path, row, f"the label is {answer!r}; write 1 for a match and 0 for none"
                )
            _, right, wrong = judged.setdefault(id(listing), (listing, set(), set()))
            (right if ANSWERS[answer] else wrong).add(self._known(product_id, row, catalog))
        return [
            Label(listing, frozenset(right), frozenset(wrong - right), complete=False)
            for listing, right, wrong in judged.values()
        ]

    def _text(self, row: Row, column: str) -> str:
        text = (read_text(row.fields.get(column)) or "").strip()
        if not text:
            raise row_error(self.path, row, f"`{column}` is empty; fill it in or remove the row")
        return text

    def _known(self, product_id: str, row: Row, catalog: Catalog) -> str:
        if product_id in catalog:
            return product_id
        # pandas writes a column of whole numbers that has gaps as 12.0.
        if (whole := product_id.removesuffix(".0")) in catalog:
            return whole
        cause = f"product {product_id!r} is not in the catalog; correct the id, or leave it empty for none"
        raise row_error(self.path, row, cause)


def _category(row: Row) -> str | None:
    return read_text(row.fields.get("category")) or None
