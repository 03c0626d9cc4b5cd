"""Scores listings against each other, by matching them to a catalog made of themselves."""

from collections.abc import Callable, Sequence

import numpy as np

from matching.catalog import Catalog
from matching.decision.policy import primary_marks
from matching.features.pairs import compare
from matching.model.model import Model
from matching.model.scoring import set_first_scores
from matching.records import Listing, Product
from matching.retrieval.pins import EXCLUDED, SAME_GTIN
from matching.retrieval.shelf import Shelf
from matching.rules import Rules
from matching.text import marks

NEIGHBOURS = 20
_NEGLIGIBLE = 0.005
_CHUNK = 1000

Links = dict[tuple[int, int], float]
"""For two listings' numbers, the lower first, the probability that they offer one product."""


def link(listings: Sequence[Listing], model: Model, rules: Rules, advance: Callable[[int], None]) -> Links:
    """Link each listing to its nearest others. Only the first trees are asked: here rivals are all right."""
    shelf = Shelf(Catalog(_as_product(number, listing) for number, listing in enumerate(listings)), rules)
    primary = primary_marks(rules, "")
    links = Links()
    for start in range(0, len(listings), _CHUNK):
        chunk = listings[start : start + _CHUNK]
        query = shelf.read(chunk, {at: {start + at: EXCLUDED} for at in range(len(chunk))})
        found = shelf.search(query, depth=NEIGHBOURS)
        comparison = compare(query.documents, shelf.products, found)
        set_first_scores(model.scale, model.first, comparison)

        pairs = comparison.pairs
        same_barcode = pairs["evidence"] == SAME_GTIN
        both = (
            query.documents.records["marks"][pairs["listing"]] & shelf.products.records["marks"][pairs["row"]]
        )
        conflicts = pairs["conflicts"] | np.where(same_barcode, 0, both & marks.GTIN)
        chances = np.where(same_barcode, 1, 1 / (1 + np.exp(-pairs["first_score"])))
        chances[conflicts & primary != 0] = 0
        for (at, row), chance in zip(pairs[["listing", "row"]].tolist(), chances.tolist(), strict=True):
            # A short title is a good product for a long one and not the reverse, so the better way counts.
            ends = min(start + at, row), max(start + at, row)
            if chance > links.get(ends, _NEGLIGIBLE):
                links[ends] = chance
        advance(len(chunk))
    return links


def _as_product(number: int, listing: Listing) -> Product:
    """With no category, which sellers name as they like, and an id that keeps the rows in order."""
    fields = ("title", "brand", "gtin", "mpn", "price", "currency", "description")
    return Product(f"{number:010}", **{name: getattr(listing, name) for name in fields})
