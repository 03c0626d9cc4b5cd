"""Labelled pairs of names, for training and comparing matchers outside shelfmatch."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from matching.catalog import Catalog
from matching.labels import Label, LabelledSet
from matching.matcher import Matcher
from matching.records import Product

_BATCH = 2000


class NamePair(NamedTuple):
    external_name: str
    internal_name: str
    category_label: str
    match: int


def shuffled_pairs(labelled: LabelledSet, rounds: int, seed: int) -> Iterator[NamePair]:
    """Each listing with its product, then `rounds` times with the products shuffled within each category."""
    catalog = labelled.catalog
    by_category: dict[str | None, list[tuple[Label, Product]]] = {}
    for label in labelled.labels:
        if label.right:
            product = catalog[min(label.right)]
            by_category.setdefault(product.category, []).append((label, product))
            yield _pair(label, product, catalog)
    shuffler = random.Random(seed)
    for _ in range(rounds):
        for offers in by_category.values():
            for (label, _), (_, product) in zip(offers, shuffler.sample(offers, len(offers)), strict=True):
                yield _pair(label, product, catalog)


def hard_pairs(labelled: LabelledSet, matcher: Matcher, negatives: int) -> Iterator[NamePair]:
    """Each listing with its product, if it has one, and with the nearest products known to be wrong."""
    catalog = labelled.catalog
    for start in range(0, len(labelled.labels), _BATCH):
        labels = labelled.labels[start : start + _BATCH]
        for label, nearest in zip(labels, matcher.retrieve([label.listing for label in labels]), strict=True):
            if label.right:
                yield _pair(label, catalog[min(label.right)], catalog)
            pairs = (_pair(label, catalog[id], catalog) for id in nearest if label.judge(id) is False)
            yield from [pair for pair in pairs if not pair.match][:negatives]


def _pair(label: Label, product: Product, catalog: Catalog) -> NamePair:
    """Only names are written, so a product that is named like the right one is right."""
    is_match = any(catalog[right].title == product.title for right in label.right)
    return NamePair(label.listing.title, product.title, product.category or "", int(is_match))
