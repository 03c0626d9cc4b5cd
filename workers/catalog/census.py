"""Counting the catalog on its topic, for when Redis cannot say."""

from matching import InputError
from workers.cache.store import Edition, Head
from workers.catalog.table import CATALOG
from workers.kafka.cluster import Cluster
from workers.kafka.reader import read_partition
from workers.kafka.tables import written_at


def take_census(cluster: Cluster, edition: Edition) -> Head:
    """What a copier would publish for this edition."""
    categories: dict[bytes | None, str | None] = {}
    changed_at = 0.0
    for message in read_partition(cluster, cluster.topics.catalog, 0, edition.version):
        product, changed_at = CATALOG.read(message), written_at(message)
        if product is None:
            categories.pop(message.key(), None)
        else:
            categories[message.key()] = None if isinstance(product, InputError) else CATALOG.block(product)
    readable = [category for category in categories.values() if category is not None]
    return Head(edition, len(readable), len(set(readable)), len(categories) - len(readable), changed_at)
