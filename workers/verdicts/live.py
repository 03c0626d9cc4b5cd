"""A worker's copy of the verdicts, and the audit's metrics that follow from them."""

import threading
from collections.abc import Iterator

from redis import Redis

from matching.verdicts import Audit, Estimate, Verdict, Verdicts, audits_in, estimate_precision
from workers.background import Background
from workers.cache.replica import Held, Replica, problem_with
from workers.kafka.cluster import Cluster
from workers.metrics.catalogue import Metrics
from workers.verdicts.table import CACHED_VERDICTS

GRACE_SECONDS = 4.0
"""A worker that does not hold a verdict by then pauses, so that none contradicts it after five seconds."""


class LiveVerdicts:
    def __init__(self, background: Background, cluster: Cluster, client: Redis, metrics: Metrics) -> None:
        self._metrics = metrics
        self._audits: list[Audit] = []
        self._replica = Replica(
            CACHED_VERDICTS,
            cluster.topics.verdicts,
            _by_listing,
            self._show,
            background=background,
            cluster=cluster,
            client=client,
            metrics=metrics,
            max_staleness=GRACE_SECONDS,
        )
        # Worked out at each scrape, since checks grow old even while no verdict changes.
        metrics.audit_checked.set_function(lambda: self._estimate().checked)
        metrics.audit_precision.labels("estimate").set_function(lambda: self._estimate().precision)
        metrics.audit_precision.labels("low").set_function(lambda: self._estimate().low)
        metrics.audit_precision.labels("high").set_function(lambda: self._estimate().high)

    def problem(self) -> str | None:
        return problem_with(self._replica.current)

    def at_least(self, version: int, stop: threading.Event) -> Verdicts:
        """The current verdicts, waiting for `version` if that is on its way. Raises NotReady."""
        return self._replica.at_least(version, stop).built

    def _show(self, held: Held[Verdicts]) -> None:
        self._audits = audits_in(held.built.values())
        self._metrics.verdicts.set(held.head.records)
        self._metrics.verdicts_unreadable.set(held.head.unreadable)

    def _estimate(self) -> Estimate:
        return estimate_precision(self._audits)


def _by_listing(verdicts: Iterator[Verdict]) -> Verdicts:
    return {verdict.key: verdict for verdict in verdicts}
