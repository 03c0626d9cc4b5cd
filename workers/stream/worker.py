"""One worker: puts the parts together, runs the loop, and reports on itself."""

import logging
import threading
import time
from contextlib import ExitStack, closing, suppress

from redis import Redis

from matching import Catalog, Matcher
from workers.background import Background, Reminder
from workers.cache.connection import check_password, open_redis
from workers.catalog.live import LiveCatalog, MatcherFor
from workers.kafka.cluster import Cluster
from workers.kafka.errors import KafkaFailure
from workers.metrics.catalogue import Metrics
from workers.metrics.server import serving
from workers.settings import Settings, WorkerSettings
from workers.stream.answers import prove_working
from workers.stream.history import History
from workers.stream.inbox import Inbox
from workers.stream.loop import Loop
from workers.stream.outbox import Outbox
from workers.verdicts.live import LiveVerdicts

log = logging.getLogger(__name__)

STUCK_SECONDS = 120
LAG_EVERY_SECONDS = 1.0
# Loading the catalog at the start is no cause for a warning, unless it goes on.
QUIET_WAIT_SECONDS = 2.0


class Worker:
    """Connects to Kafka when it is made, and works in `run`, once.

    `matcher_for` builds the matcher for each version of the catalog, in a background thread.
    `redis` replaces the client that the settings describe.
    """

    def __init__(
        self,
        settings: Settings,
        options: WorkerSettings,
        *,
        matcher_for: MatcherFor = Matcher,
        redis: Redis | None = None,
    ) -> None:
        redis = redis or open_redis(settings.redis_url)
        self.cluster = Cluster(settings)
        check_password(redis)
        self.metrics = Metrics(options.max_sellers)
        self.port: int | None = None
        """Where /metrics is served, once it is."""
        self._options = options
        self._matcher_for = matcher_for
        self._background = Background()
        shared = self._background, self.cluster, redis, self.metrics
        self._catalog = LiveCatalog(self._build, *shared, options.max_staleness)
        self._verdicts = LiveVerdicts(*shared)
        self._looped_at = time.monotonic()
        self._unready: str | None = "starting"
        self._unready_since = time.monotonic()
        self._reminder = Reminder(log)
        self._lag_shown: set[int] = set()

    def run(self, stop: threading.Event) -> None:
        """Blocks until `stop` is set and the batch in hand is committed. Raises if it cannot go on."""
        options, cluster, background = self._options, self.cluster, self._background
        self.metrics.ready.set_function(lambda: not self.readiness())
        probes = {"/healthz": self.health, "/readyz": self.readiness}
        with ExitStack() as parts:
            http = serving(options.metrics_host, options.metrics_port, self.metrics.registry, probes)
            self.port = parts.enter_context(http)
            log.info("serving /metrics, /healthz and /readyz on %s:%d", options.metrics_host, self.port)

            outbox = Outbox(cluster, options.instance_name())
            inbox = parts.enter_context(closing(Inbox(cluster, options, self.metrics)))
            history = parts.enter_context(closing(History(cluster)))
            background.repeat("lag", lambda: self._measure_lag(inbox.positions), every=LAG_EVERY_SECONDS)
            parts.enter_context(background)

            loop = Loop(
                cluster.topics, inbox, outbox, self._catalog, self._verdicts, history, self.metrics, stop
            )
            try:
                while not stop.is_set():
                    background.check()
                    self._report(loop.turn())
            finally:
                self._unready = "stopping"
        log.info("stopped")

    def health(self) -> str | None:
        """What a restart would cure, if anything. Waiting for a catalog or for Redis is healthy."""
        idle = time.monotonic() - self._looped_at
        return f"the loop has not turned for {idle:.0f} s" if idle > STUCK_SECONDS else None

    def readiness(self) -> str | None:
        """Why the worker would not answer a listing now, or None if it would."""
        return self._unready or self._catalog.problem() or self._verdicts.problem()

    def _build(self, catalog: Catalog, *, earlier: Matcher | None) -> Matcher:
        matcher = self._matcher_for(catalog, earlier=earlier)
        prove_working(matcher)
        return matcher

    def _report(self, problem: str | None) -> None:
        self._looped_at = now = time.monotonic()
        self.metrics.last_loop.set_to_current_time()
        if problem and not self._unready:
            self._unready_since = now
        if problem and now - self._unready_since > QUIET_WAIT_SECONDS:
            self._reminder.warn(problem)
        if self._unready and not problem:
            self._reminder.forget()
            log.info("ready")
        self._unready = problem

    def _measure_lag(self, positions: dict[int, int]) -> None:
        for partition in self._lag_shown - positions.keys():
            self.metrics.lag.remove(str(partition))
        self._lag_shown = set(positions)
        with suppress(KafkaFailure):  # The catalog's watcher reports an outage.
            answered = self.cluster.answered(positions)
            for partition, end in self.cluster.ends(self.cluster.topics.listings, positions).items():
                self.metrics.lag.labels(partition).set(
                    max(0, end - max(positions[partition], answered[partition]))
                )
