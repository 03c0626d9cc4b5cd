"""The matcher for the current catalog, rebuilt in the background as the catalog changes."""

import threading
from collections.abc import Iterator
from typing import Protocol

from redis import Redis

from matching import Catalog, Matcher, Product
from workers.background import Background
from workers.cache.replica import Held, NotReady, Replica, problem_with
from workers.catalog.table import CATALOG
from workers.kafka.cluster import Cluster
from workers.metrics.catalogue import Metrics


class MatcherFor(Protocol):
    def __call__(self, catalog: Catalog, *, earlier: Matcher | None) -> Matcher: ...


class LiveCatalog:
    def __init__(
        self,
        matcher_for: MatcherFor,
        background: Background,
        cluster: Cluster,
        client: Redis,
        metrics: Metrics,
        max_staleness: float,
    ) -> None:
        self._matcher_for = matcher_for
        self._metrics = metrics
        self._replica: Replica[Product, Matcher | None] = Replica(
            CATALOG,
            cluster.topics.catalog,
            self._build,
            self._show,
            background=background,
            cluster=cluster,
            client=client,
            metrics=metrics,
            max_staleness=max_staleness,
        )

    def problem(self) -> str | None:
        return problem_with(self._current)

    def at_least(self, version: int, stop: threading.Event) -> tuple[int, Matcher]:
        """The current version and its matcher, waiting for `version` if that is on its way."""
        self._replica.at_least(version, stop)
        return self._current()

    def _current(self) -> tuple[int, Matcher]:
        head, matcher = self._replica.current()
        if matcher is None:
            self._replica.require_newest(head)  # The first products may be on their way.
            raise NotReady(
                f"waiting for a catalog: the topic {self._replica.topic} holds no products; "
                "load one with `shelfmatch catalog load FILE`"
            )
        return head.edition.version, matcher

    def _build(self, products: Iterator[Product]) -> Matcher | None:
        catalog, held = Catalog(products), self._replica.held
        return self._matcher_for(catalog, earlier=held.built if held else None) if catalog else None

    def _show(self, held: Held[Matcher | None]) -> None:
        head, matcher = held
        self._metrics.catalog_version.set(head.edition.version)
        self._metrics.catalog_products.set(head.records)
        self._metrics.catalog_categories.set(head.categories)
        self._metrics.catalog_unreadable.set(head.unreadable)
        self._metrics.catalog_changed.set(head.changed_at)
        if matcher:
            self._metrics.model.labels(matcher.version).set(1)
