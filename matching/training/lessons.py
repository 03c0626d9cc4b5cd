"""Training pairs: what retrieval returns for labelled listings, under the conditions met in service."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from matching.compiled import Array
from matching.features.pairs import Comparison, compare
from matching.labels import Label
from matching.retrieval.narrowing import contenders
from matching.retrieval.pins import ASKED, EXCLUDED, PinsByListing, pin
from matching.retrieval.shelf import Shelf
from matching.training.groups import group_of

UNKNOWN = -1


@dataclass(frozen=True)
class Lesson:
    comparison: Comparison
    truth: Array
    """For each pair: 1, 0 or UNKNOWN."""
    groups: Array
    """For each pair, a hash of its listing's product, by which folds are drawn."""
    weight: float = 1.0


def lesson(shelf: Shelf, labels: Sequence[Label], withhold: bool = False) -> Lesson:
    rows, pins = shelf.catalog.rows, PinsByListing()
    for number, label in enumerate(labels):
        if withhold or not label.complete:
            for product_id in sorted(label.right | label.wrong):
                if product_id in rows:
                    pin(pins, number, rows[product_id], EXCLUDED if withhold else ASKED)
        if label.itself in rows:
            pin(pins, number, rows[label.itself], EXCLUDED)
    query = shelf.read([label.listing for label in labels], pins)
    found = shelf.search(query)
    candidates = contenders(found, query.documents.records, shelf.products.records)
    products, pairs = shelf.catalog.products, candidates.pairs
    judged = (labels[number].judge(products[row].id) for number, row in pairs[["listing", "row"]].tolist())
    truth = [UNKNOWN if is_right is None else is_right for is_right in judged]
    groups = np.array([group_of(label) for label in labels], np.int64)[pairs["listing"]]
    comparison = compare(query.documents, shelf.products, candidates)
    return Lesson(comparison, np.array(truth, np.int8), groups)
