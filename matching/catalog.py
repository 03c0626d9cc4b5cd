"""The retailer's products, in an order that does not depend on how they arrived."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from operator import attrgetter
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from matching.errors import InputError
from matching.records import Product, naming_wrong_types


def block_name(category: str | None) -> str:
    """The block of a category. Letter case and spacing make no difference; no category is ""."""
    return " ".join(normalize("NFKC", category).casefold().split()) if category else ""


class Catalog:
    """An unchanging set of products, held as rows in which each category is one stretch."""

    def __init__(self, products: Iterable[Product]) -> None:
        given = list(products)
        with naming_wrong_types(given):
            self._arrange(given)

    def _arrange(self, products: list[Product]) -> None:
        block_of = cache(block_name)
        by_block: dict[str, list[Product]] = {}
        ids: set[str] = set()
        for product in products:
            if product.id in ids:
                raise InputError(
                    f"product id {product.id!r} is in the catalog twice; give each product its own id"
                )
            ids.add(product.id)
            by_block.setdefault(block_of(product.category), []).append(product)

        self.products: list[Product] = []
        self.blocks: dict[str, range] = {}
        for name in sorted(by_block):
            start = len(self.products)
            self.products += sorted(by_block[name], key=attrgetter("id"))
            self.blocks[name] = range(start, len(self.products))

    @cached_property
    def rows(self) -> dict[str, int]:
        """By id. Matching alone does not need it, and for a million products it takes 70 MB."""
        return {product.id: row for row, product in enumerate(self.products)}

    @cached_property
    def addresses(self) -> NDArray[np.uint64]:
        """Each row's `id()`."""
        return np.fromiter(map(id, self.products), np.uint64, len(self.products))

    def __len__(self) -> int:
        return len(self.products)

    def __iter__(self) -> Iterator[Product]:
        return iter(self.products)

    def __contains__(self, product_id: object) -> bool:
        return product_id in self.rows

    def __getitem__(self, product_id: str) -> Product:
        return self.products[self.rows[product_id]]
