"""The category adapter's scope, recall and time."""

import time
from collections.abc import Iterator
from statistics import mean

import numpy as np

from benchmarks.sets import read_split
from benchmarks.timing import print_table
from matching import Matcher, Model
from matching.evaluation import Outcome, format_share, measure
from matching.learning.categories import CategoryTable
from matching.retrieval.shelf import Shelf


def run() -> None:
    header = [
        "",
        "Products in scope",
        "First-pass recall",
        "Fallback rate",
        "Recall",
        "Precision",
        "µs a listing",
    ]
    print_table("Category adapter on walmart-amazon", header, _measure())


def _measure() -> Iterator[list[str]]:
    own, test = read_split("walmart-amazon", "train"), read_split("walmart-amazon", "test")
    catalog, listings = test.catalog, [label.listing for label in test.labels]
    table = CategoryTable.fit(
        catalog, [(label.listing.category, id_) for label in own.labels for id_ in label.right]
    )
    for name, categories in (("without", None), ("with", table)):
        matcher = Matcher(catalog, Model.bundled().with_extras(categories=categories))
        shelf, rows = Shelf(catalog, matcher.rules, categories), np.arange(len(catalog))
        sizes, found = [], []
        query = shelf.read(listings)
        for at, label in enumerate(test.labels):
            start, stop, route = query.scopes[at]
            within = (start <= rows) & (rows < stop)
            if route >= 0:
                within &= shelf.index.on_route[route, shelf.index.groups]
            within[query.pins.rows[query.pins.starts[at] : query.pins.starts[at + 1]]] = True
            sizes.append(int(within.sum()))
            found += [any(within[catalog.rows[id_]] for id_ in label.right)] if label.right else []
        matches = matcher.match(listings)
        started = time.process_time()
        matcher.match(listings * 10)
        spent = 1e6 * (time.process_time() - started) / (10 * len(listings))
        fell_back = [
            match.left_block and size < len(rows) for match, size in zip(matches, sizes, strict=True)
        ]
        scores = measure(list(map(Outcome.of, test.labels, matches)))
        shares = (mean(found), mean(fell_back), scores.recall, scores.precision)
        yield [name, f"{mean(sizes):,.0f}", *map(format_share, shares), f"{spent:.0f}"]
