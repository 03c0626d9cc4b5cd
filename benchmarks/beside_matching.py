"""The category adapter's scope, the clustering of gaps, and the speed of similar products."""

import time
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from statistics import mean, median

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.listings import read_split, set_folder
from benchmarks.timing import print_table
from matching import Likeness, Matcher, Model
from matching.evaluation import Outcome, format_share, measure
from matching.files import read_catalog
from matching.gaps import cluster
from matching.learning.categories import CategoryTable
from matching.retrieval.shelf import Shelf
from matching.similar.ranking import SimilarProducts


def _categories() -> Iterator[list[str]]:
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


def _gaps() -> Iterator[list[str]]:
    def pairs(groups: Iterable[Hashable]) -> int:
        return sum(size * (size - 1) // 2 for size in Counter(groups).values())

    labels = [label for label in read_split("pricerunner", "test").labels if label.right]
    clusters = cluster([label.listing for label in labels])
    both = [(number, labels[at].right) for number, members in enumerate(clusters) for at in members]
    right, said, true = pairs(both), pairs(number for number, _ in both), pairs(truth for _, truth in both)
    yield [f"{len(labels):,}", *map(format_share, (right / said, right / true, 2 * right / (said + true)))]


def _similar() -> Iterator[list[str]]:
    catalog = read_catalog(set_folder("raw") / "myntra-catalog.csv")
    for weights in ({}, {"brand": 0.3, "price": 0.3, "primary_color": 0.3, "gender": 1.0}):
        ranking, times = SimilarProducts(catalog, Likeness(weights=weights)), []
        for product in catalog.products[::25]:
            started = time.process_time()
            ranking.rank([product])
            times.append(1e3 * (time.process_time() - started))
        yield [", ".join(["title", *weights]), f"{median(times):.1f}", f"{np.quantile(times, 0.99):.1f}"]


if __name__ == "__main__":
    with threadpool_limits(1):
        header = [
            "Products in scope",
            "First-pass recall",
            "Fallback rate",
            "Recall",
            "Precision",
            "µs a listing",
        ]
        print_table("Category adapter on walmart-amazon", ["", *header], _categories())
        print_table("Gaps on pricerunner, by pairs", ["Listings", "Precision", "Recall", "F1"], _gaps())
        print_table("Similar products on Myntra", ["Columns", "Median ms", "99th percentile"], _similar())
