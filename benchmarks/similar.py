"""The time of a query for similar products."""

import time
from collections.abc import Iterator
from statistics import median

import numpy as np

from benchmarks.sets import set_folder
from benchmarks.timing import print_table
from matching import Likeness
from matching.files import read_catalog
from matching.similar.ranking import SimilarProducts


def run() -> None:
    print_table("Similar products on Myntra", ["Columns", "Median ms", "99th percentile"], _measure())


def _measure() -> Iterator[list[str]]:
    catalog = read_catalog(set_folder("raw") / "myntra-catalog.csv")
    for weights in ({}, {"brand": 0.3, "price": 0.3, "primary_color": 0.3, "gender": 1.0}):
        ranking, times = SimilarProducts(catalog, Likeness(weights=weights)), []
        for product in catalog.products[::25]:
            started = time.process_time()
            ranking.rank([product])
            times.append(1e3 * (time.process_time() - started))
        yield [", ".join(["title", *weights]), f"{median(times):.1f}", f"{np.quantile(times, 0.99):.1f}"]
