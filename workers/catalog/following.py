"""The catalog straight from its topic, for the programs that people use."""

from matching import Catalog, InputError, Product
from workers.catalog.table import CATALOG
from workers.kafka.cluster import Cluster
from workers.kafka.follower import Follower


class CatalogFollower:
    def __init__(self, cluster: Cluster) -> None:
        self._topic = cluster.topics.catalog
        self._follower = Follower(cluster, self._topic, CATALOG)
        self._products: dict[bytes, Product] = {}
        self._catalog: Catalog | None = None

    def current(self) -> Catalog:
        """The same object for as long as nothing changes."""
        for key, product in self._follower.changes():
            self._catalog = None
            if product:
                self._products[key] = product
            else:
                self._products.pop(key, None)
        if not self._products:
            raise InputError(
                f"{self._topic} holds no products; load some with `shelfmatch catalog load FILE`"
            )
        self._catalog = self._catalog or Catalog(self._products.values())
        return self._catalog

    def close(self) -> None:
        self._follower.close()
