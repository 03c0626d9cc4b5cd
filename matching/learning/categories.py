"""The category adapter: where in the catalog each of the sellers' categories leads."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Self

import numpy as np
from msgspec import Struct

from matching.catalog import Catalog, block_name

_BUDGET = 1 / 14
"""The share of the catalog that a route's minor blocks may fill it up to."""
_MAJOR = 0.2
"""A block with this share of a category's matches is on its route, whatever its size."""


class Route(Struct, frozen=True):
    matches: int
    blocks: dict[str, int]
    """With the number of matches that lay in each, most first."""
    products: list[str]
    """Products that it led to outside those blocks."""


class CategoryTable(Struct, frozen=True, eq=False):
    routes: dict[str, Route]
    known: np.ndarray
    """Hashes of the products that the catalog had. Any other is newer than the table, and on every route."""

    @classmethod
    def fit(cls, catalog: Catalog, matches: Iterable[tuple[str | None, str]]) -> Self:
        """`matches` holds a listing's category and its product's id."""
        found: dict[str, list[str]] = defaultdict(list)
        for category, product_id in matches:
            if block_name(category) and product_id in catalog:
                found[block_name(category)].append(product_id)
        routes = {name: _route(name, ids, catalog) for name, ids in sorted(found.items())}
        return cls(routes, np.unique(_hashes(catalog)))

    def eligibility(self, catalog: Catalog) -> tuple[np.ndarray, np.ndarray]:
        """Groups of rows that are on the same routes: each row's group, and each route's groups."""
        naming: dict[int, list[int]] = defaultdict(list)
        for number, route in enumerate(self.routes.values()):
            for product_id in filter(catalog.__contains__, route.products):
                naming[catalog.rows[product_id]].append(number)
        groups = np.repeat(np.arange(len(catalog.blocks)), [len(rows) for rows in catalog.blocks.values()])
        columns = [
            np.array([block in route.blocks for route in self.routes.values()], np.bool_)
            for block in catalog.blocks
        ]

        special: dict[tuple[int, ...], int] = {}
        for row, routes in naming.items():
            if (key := (groups[row], *routes)) not in special:
                special[key] = len(columns)
                columns.append(columns[groups[row]].copy())
                columns[-1][routes] = True
            groups[row] = special[key]
        groups[~np.isin(_hashes(catalog), self.known)] = len(columns)
        columns.append(np.ones(len(self.routes), np.bool_))
        return groups.astype(np.uint32), np.column_stack(columns)

    def sizes(self, catalog: Catalog) -> list[int]:
        """How many products are on each route."""
        groups, on_route = self.eligibility(catalog)
        return [int(size) for size in on_route @ np.bincount(groups, minlength=on_route.shape[1])]

    def scopes(self, groups: np.ndarray, on_route: np.ndarray) -> dict[str, tuple[int, int, int]]:
        """For each category whose route holds any product: the rows that it spans, and its number."""
        present, firsts = np.unique(groups, return_index=True)
        ends = len(groups) - np.unique(groups[::-1], return_index=True)[1]
        return {
            name: (firsts[held].min(), ends[held].max(), number)
            for number, (name, held) in enumerate(zip(self.routes, on_route[:, present], strict=True))
            if held.any()
        }


def _route(name: str, ids: list[str], catalog: Catalog) -> Route:
    """The major blocks, then those with the most matches for their size while there is room."""
    hits = Counter(block_name(catalog[product_id].category) for product_id in ids)
    if name in catalog.blocks:
        hits[name] += 0
    chosen = {block for block in hits if hits[block] >= _MAJOR * len(ids) or block == name}
    room = _BUDGET * len(catalog) - sum(len(catalog.blocks[block]) for block in chosen)
    for block in sorted(
        hits.keys() - chosen, key=lambda block: (-hits[block] / len(catalog.blocks[block]), block)
    ):
        if len(catalog.blocks[block]) <= room:
            chosen.add(block)
            room -= len(catalog.blocks[block])
    return Route(
        len(ids),
        {block: hits[block] for block in sorted(chosen, key=lambda block: (-hits[block], block))},
        sorted({product_id for product_id in ids if block_name(catalog[product_id].category) not in chosen}),
    )


def _hashes(catalog: Catalog) -> np.ndarray:
    """Of the block too, so that a product which has moved counts as new."""
    keys = (f"{block}\n{catalog.products[row].id}" for block, rows in catalog.blocks.items() for row in rows)
    return np.array([zlib.crc32(key.encode(errors="replace")) for key in keys], np.uint32)
