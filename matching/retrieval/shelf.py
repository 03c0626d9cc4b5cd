"""The catalog made searchable: parsed, indexed, and ready to read listings in its own terms."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple, cast

import numpy as np

from matching.catalog import Catalog, block_name
from matching.compiled import Array, Records
from matching.learning.categories import CategoryTable
from matching.records import Listing, naming_wrong_types
from matching.retrieval.identifiers import Identifiers
from matching.retrieval.index import Index, build_index, weigh_tokens
from matching.retrieval.lookups import Lookups, look_up
from matching.retrieval.pins import EXCLUDED, Pins, PinsByListing, as_arrays
from matching.retrieval.search import BUDGET, DEPTH, Candidates, search
from matching.retrieval.stock import PackedStock, Stock, in_parts
from matching.retrieval.succession import Succession, succession
from matching.rules import Rules
from matching.text import marks
from matching.text.documents import Documents
from matching.text.lexicon import EVERY_CATEGORY
from matching.text.parsing import parse

_PACKED_FROM = 100_000
"""Products. Below this, the memory saved is not worth the time to unpack them."""
_SCHEMA_ORG_WRAPPING = re.compile(r"^.*schema\.org/|condition$", re.IGNORECASE)


class Query(NamedTuple):
    """A batch of listings, parsed against one shelf."""

    documents: Documents
    lookups: Lookups
    pins: Pins
    scopes: Array
    """What to search first for each listing: a range of rows, and a route within it or -1."""


class Shelf:
    """Unchanging once built, and safe to share between threads."""

    def __init__(
        self,
        catalog: Catalog,
        rules: Rules,
        categories: CategoryTable | None = None,
        earlier: "Shelf | None" = None,
    ) -> None:
        """`earlier` has the same rules. Its work on the products that both have is used again."""
        self.catalog = catalog
        self._lexicon = rules.lexicon
        # Caching bound methods would make a cycle, and keep a replaced index in memory.
        block_numbers = {name: number for number, name in enumerate(catalog.blocks)}
        self._block_of = lru_cache(10_000)(partial(_find_block, block_numbers))
        self._is_not_new = lru_cache(1_000)(partial(_is_not_new, self._lexicon))

        # Each table has a last entry for block -1, which stands for the whole catalog.
        stretches = [*catalog.blocks.values(), range(len(catalog))]
        self.scopes = np.array([(stretch.start, stretch.stop, -1) for stretch in stretches], np.int64)
        self.dialects = np.array([*map(rules.dialect, catalog.blocks), EVERY_CATEGORY], np.int64)

        blocks = np.repeat(np.arange(len(catalog.blocks)), np.diff(self.scopes[:-1, :2]).ravel())
        if earlier and min(len(catalog), len(earlier.catalog)) < _PACKED_FROM:
            earlier = None
        changes = succession(earlier.catalog if earlier else None, catalog)
        self.products: Stock = self._stock(self.dialects[blocks], changes, earlier)
        self.products.records["block"] = blocks
        self._sells_only_new = not (self.products.records["marks"] & marks.NOT_NEW).any()
        self.index: Index = build_index(self.products, changes, earlier.index if earlier else None)
        self.identifiers: Identifiers = Identifiers(
            catalog, self.products.records, changes, earlier.identifiers if earlier else None
        )
        self._routes: dict[str, tuple[int, int, int]] = {}
        if categories:
            groups, on_route = categories.eligibility(catalog)
            self.index = self.index._replace(groups=groups, on_route=on_route)
            self._routes = categories.scopes(groups, on_route)

    def _stock(self, dialects: Array, changes: Succession, earlier: "Shelf | None") -> Stock:
        products = self.catalog.products
        if len(products) < _PACKED_FROM:
            return Stock(parse(products, self._lexicon, dialects))
        fresh = (
            parse([products[row] for row in rows.tolist()], self._lexicon, dialects[rows])
            for rows in in_parts(changes.fresh)
        )
        return PackedStock(fresh, changes, cast(PackedStock, earlier.products) if earlier else None)

    def read(
        self, listings: Sequence[Listing], pins: PinsByListing | None = None, dialects: Array | None = None
    ) -> Query:
        """Parse listings, by default each in the dialect of its own category. Adds to `pins`."""
        with naming_wrong_types(listings):
            return self._read(listings, {} if pins is None else pins, dialects)

    def _read(self, listings: Sequence[Listing], pins: PinsByListing, dialects: Array | None) -> Query:
        block_of = self._block_of
        blocks = np.array([block_of(item.category) if item.category else -1 for item in listings], np.int64)
        documents = parse(listings, self._lexicon, self.dialects[blocks] if dialects is None else dialects)
        documents.records["block"] = blocks
        if self._sells_only_new:
            # Then "used" can lead to no product, and would only make the right one seem less alike.
            token_marks = documents.tokens["marks"]
            token_marks[token_marks & marks.NOT_NEW != 0] |= marks.IGNORED
        weigh_tokens(self.index, documents.tokens)
        not_new = [
            at for at, item in enumerate(listings) if item.condition and self._is_not_new(item.condition)
        ]
        if not_new:
            documents.records["marks"][not_new] |= marks.NOT_NEW

        self.identifiers.pin_products(listings, documents.records, pins)
        scopes = self.scopes[blocks]
        for at, item in enumerate(listings if self._routes else ()):
            scopes[at] = self._routes.get(block_name(item.category), scopes[at])
        # A barcode or a part number holds across categories. A route stays, since it never bars a pin.
        scopes[[at for at, rows in pins.items() if min(rows.values()) != EXCLUDED], :2] = self.scopes[-1, :2]
        return Query(documents, look_up(self.index, documents), as_arrays(pins, len(listings)), scopes)

    def search(
        self,
        query: Query,
        which: Array | None = None,
        scopes: Array | None = None,
        depth: int = DEPTH,
        budget: int = BUDGET,
    ) -> Candidates:
        """The nearest products of the listings numbered `which`: by default all, each in its first scope."""
        which = np.arange(len(query.scopes)) if which is None else which
        scopes = query.scopes[which] if scopes is None else scopes
        return search(self.index, query.lookups, which, scopes, query.pins, depth, budget)


def _find_block(numbers: dict[str, int], category: str) -> int:
    return numbers.get(block_name(category) or " ", -1)


def _is_not_new(lexicon: Records, condition: str) -> bool:
    """Shops grade second-hand goods in endless ways, so whatever says more than "new" is not."""
    text = Listing(_SCHEMA_ORG_WRAPPING.sub("", condition.strip()))
    found = parse([text], lexicon, np.zeros(1, np.int64)).tokens["marks"]
    return not (found & (marks.NEW | marks.IGNORED)).all()
