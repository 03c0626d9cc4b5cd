"""A worker's own copy of a table, kept current in the background."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Generic, NamedTuple, TypeVar

import redis

from workers.background import Background, Reminder
from workers.cache.connection import describe
from workers.cache.copier import Copier, current_edition
from workers.cache.freshness import Freshness
from workers.cache.records import Records
from workers.cache.store import Head, Store
from workers.kafka.cluster import Cluster
from workers.kafka.errors import KafkaFailure
from workers.kafka.tables import Record, Table
from workers.metrics.catalogue import Metrics

log = logging.getLogger(__name__)

Built = TypeVar("Built")

TICK_SECONDS = 0.2


class NotReady(Exception):
    """The worker must not answer yet. The message says what it waits for."""


def problem_with(current: Callable[[], object]) -> str | None:
    """Why listings must wait for what `current` gives, or None if they need not."""
    try:
        current()
    except NotReady as problem:
        return str(problem)
    return None


class Held(NamedTuple, Generic[Built]):
    head: Head
    built: Built


class Replica(Generic[Record, Built]):
    """What `build` makes of a table's records, such as a Matcher, never from a partial or overdue copy.

    Four steps repeat, each in its own thread so that a slow one does not blind the others: watching the
    topic's end, claiming the job of copying the topic into Redis, doing that job, and following Redis.
    `announce` is told of each new copy.
    """

    def __init__(
        self,
        table: Table[Record],
        topic: str,
        build: Callable[[Iterator[Record]], Built],
        announce: Callable[[Held[Built]], None],
        *,
        background: Background,
        cluster: Cluster,
        client: redis.Redis,
        metrics: Metrics,
        max_staleness: float,
    ) -> None:
        self.table = table
        self.topic = topic
        self.held: Held[Built] | None = None
        """The newest copy, current or not. It is replaced whole, so any thread may read it."""
        self._build = build
        self._announce = announce
        self._cluster = cluster
        self._metrics = metrics
        self._store = Store(client, cluster.settings.namespace, table.name)
        self._copier = Copier(table, topic, cluster, self._store, metrics)
        self._freshness = Freshness(max_staleness)
        self._records = Records(table)
        self._rests_until = 0.0
        self._name = uuid.uuid4().hex
        self._copies = False
        self._redis_trouble: str | None = None
        self._reminder = Reminder(log)
        steps = {"watch": self._watch, "claim": self._claim, "copy": self._copy, "follow": self._follow}
        for name, step in steps.items():
            background.repeat(
                f"{name}-{self.table.name}", self._surviving_outages()(step), every=TICK_SECONDS
            )
        background.afterwards(self._hand_over)

    def current(self) -> Held[Built]:
        """The copy to answer from. Never blocks; raises NotReady."""
        held, due = self.held, self._freshness.due(time.monotonic())
        if due is None:
            raise NotReady(f"waiting for Kafka to report on the topic {self.topic}")
        if held is None or not held.head.edition.includes(due):
            raise self._behind()
        return held

    def require_newest(self, head: Head) -> None:
        """Raises NotReady if a later version has been seen, even one that is not due yet."""
        newest = self._freshness.newest()
        if newest and not head.edition.includes(newest):
            raise self._behind()

    def at_least(self, version: int, stop: threading.Event) -> Held[Built]:
        """The current copy, waiting for `version` if that is on its way.

        Raises NotReady when the copy held is overdue, which bounds the wait.
        """
        if version > self.current().head.edition.version:
            version = min(version, self._cluster.end(self.topic))  # One beyond it will never come.
        while (held := self.current()).head.edition.version < version:
            if stop.is_set():
                raise NotReady("stopping")
            self._rests_until = 0.0  # The stream is waiting.
            time.sleep(0.02)
        return held

    def _behind(self) -> NotReady:
        return NotReady(f"waiting for the current {self.table.name}: {self._redis_trouble or 'loading it'}")

    def _watch(self) -> None:
        self._freshness.see(current_edition(self._cluster, self.topic), time.monotonic())

    def _claim(self) -> None:
        # A worker that cannot reach Kafka lets the job of copying go.
        self._copies = self._freshness.due(time.monotonic()) is not None and self._store.claim(self._name)

    def _copy(self) -> None:
        if self._copies:
            self._copier.catch_up()
        else:
            self._copier.forget()

    def _hand_over(self) -> None:
        """Lets another worker have the job of copying at once."""
        if self._copies:
            with suppress(redis.RedisError):
                self._store.release(self._name)

    def _follow(self) -> None:
        cached, held = self._store.head(), self.held
        self._redis_trouble = None
        if held and cached == held.head:
            return
        edition = current_edition(self._cluster, self.topic)
        if held and not edition.includes(held.head.edition):
            self.held = None  # The topic was made anew, or lost its tail.
        if cached is None or not edition.includes(cached.edition) or self._is_older(cached):
            self._freshness.end_grace()
        elif (due := self._freshness.due(time.monotonic())) and cached.edition.includes(due):
            is_overdue = not (self.held and self.held.head.edition.includes(due))
            if is_overdue or time.monotonic() >= self._rests_until:
                self._load()

    def _is_older(self, head: Head) -> bool:
        return self.held is not None and not head.edition.includes(self.held.head.edition)

    def _load(self) -> None:
        started = time.monotonic()
        snapshot = self._store.read(known=self._records.by_digest)
        if snapshot is None or self._is_older(snapshot.head):
            return
        head, blocks_read = snapshot.head, len(snapshot.fetched)
        if not self._records.update(snapshot) and self.held:
            self._hold(Held(head, self.held.built))
            return
        del snapshot  # Building is when memory peaks.
        self._hold(Held(head, self._build(iter(self._records))))
        seconds = time.monotonic() - started
        self._rests_until = time.monotonic() + self._freshness.rest_after(seconds)
        self._metrics.count_cache_load(self.table.name, blocks_read, seconds)
        log.info("loaded %s version %d: %d records", self.table.name, head.edition.version, head.records)

    def _hold(self, held: Held[Built]) -> None:
        self._announce(held)
        self.held = held

    @contextmanager
    def _surviving_outages(self) -> Iterator[None]:
        try:
            yield
        except redis.RedisError as error:
            self._metrics.redis_errors.inc()
            self._freshness.end_grace()
            self._redis_trouble = describe(error)
            self._reminder.warn(self._redis_trouble, about="redis")
        except KafkaFailure as failure:
            self._reminder.warn(str(failure), about="kafka")
