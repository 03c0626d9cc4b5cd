"""Scrapers and a product system that keep an installation busy."""

import random
import time
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from benchmarks.rig import PARTITIONS
from matching import Catalog
from matching.messages import encode_product
from workers.kafka.cluster import Cluster
from workers.kafka.writer import Writer, produce_all

LOOK_EVERY_SECONDS = 0.02


def answered(cluster: Cluster) -> int:
    return sum(cluster.answered(range(PARTITIONS)).values())


class Traffic:
    def __init__(self, cluster: Cluster, catalog: Catalog, records: Iterator[tuple[bytes, bytes]]) -> None:
        self.scraped = 0
        self.edited_at: list[float] = []
        self._catalog, self._records = catalog, records
        self._listings = Writer(cluster, cluster.topics.listings)
        self._products = Writer(cluster, cluster.topics.catalog)
        self._first_version = cluster.end(cluster.topics.catalog)
        self._chance = random.Random(0)

    def scrape_up_to(self, total: int) -> None:
        count = max(0, total - self.scraped)
        produce_all(self._listings.producer, self._listings.topic, islice(self._records, count))
        self.scraped += count

    def edit_up_to(self, total: int) -> None:
        """Each edit gives a random product another price, and a title with a word never seen before."""
        while len(self.edited_at) < total:
            product = self._chance.choice(self._catalog.products)
            title = f"{product.title} rev{len(self.edited_at)}"
            edited = replace(product, title=title, price=float(self._chance.randint(20, 1500)))
            self._products.send(product.id.encode(), encode_product(edited))
            self.edited_at.append(time.monotonic())

    def edits_in(self, catalog_version: float) -> int:
        return int(catalog_version) - self._first_version

    def flush(self) -> None:
        self._listings.flush()
        self._products.flush()
