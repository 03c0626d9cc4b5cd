"""Copying a compacted topic into Redis."""

import logging
import time
from typing import Generic

from confluent_kafka import Message

from matching.errors import InputError
from workers.cache.blocks import Blocks
from workers.cache.store import Edition, Head, Store
from workers.kafka.cluster import Cluster
from workers.kafka.reader import PartitionReader, header
from workers.kafka.tables import LOAD_HEADER, MORE_FOLLOWS, Record, Table, describe_unusable, written_at
from workers.metrics.catalogue import Metrics

log = logging.getLogger(__name__)

# After a longer gap a tombstone might have expired unread. Topics must keep theirs for an hour.
MAX_GAP_SECONDS = 600
# A product system that goes wrong does so for every product.
BAD_RECORDS_LOGGED = 20


def current_edition(cluster: Cluster, topic: str) -> Edition:
    return Edition(cluster.identity(topic), cluster.end(topic))


class _Generation:
    """One unbroken reading of the topic from its start."""

    def __init__(self, reader: PartitionReader, topic_id: str) -> None:
        self.reader = reader
        self.topic_id = topic_id
        self.blocks = Blocks()
        self.unreadable: set[bytes] = set()
        self.changed_at = 0.0
        self.inside_load = False
        self.load_ends_by: int | None = None
        self.published: Head | None = None
        self.tended_at = time.time()

    def can_continue(self, cached: Head | None, edition: Edition) -> bool:
        return (
            self.published in (cached, None)
            and edition.includes(Edition(self.topic_id, self.reader.position))
            and time.time() - self.tended_at < MAX_GAP_SECONDS
        )


class Copier(Generic[Record]):
    """Brings Redis up to the topic's committed end. One thread drives it.

    It builds only on a version that it published itself. Anything else in Redis (nothing, an older
    snapshot, another copier's work) starts a new generation, because resuming from an old offset
    would miss the tombstones that have expired since.
    """

    def __init__(
        self, table: Table[Record], topic: str, cluster: Cluster, store: Store, metrics: Metrics
    ) -> None:
        self._table = table
        self._topic = topic
        self._cluster = cluster
        self._store = store
        self._metrics = metrics
        self._generation: _Generation | None = None
        self._bad_records = 0

    def catch_up(self) -> None:
        """Publishes one version if Redis is behind. May raise KafkaFailure or redis.RedisError."""
        cached = self._store.head()
        edition = current_edition(self._cluster, self._topic)
        if self._generation and not self._generation.can_continue(cached, edition):
            self.forget()
        if self._generation:
            self._generation.tended_at = time.time()
        if cached and cached.edition == edition:
            return

        if not self._generation:
            self._generation = _Generation(PartitionReader(self._cluster, self._topic), edition.topic_id)
        try:
            self._read(self._generation, edition.version)
            if self._every_load_is_whole(self._generation):
                self._publish(self._generation, edition, over=cached)
        except BaseException:
            self.forget()
            raise

    def forget(self) -> None:
        """Drops the copy in memory. The next change is met by reading the topic from its start."""
        if self._generation:
            self._generation.reader.close()
            self._generation = None

    def _read(self, generation: _Generation, end: int) -> None:
        self._bad_records = 0
        for chunk in generation.reader.read_to(end):
            for message in chunk:
                self._apply(generation, message)
            if chunk:
                generation.changed_at = written_at(chunk[-1])

    def _apply(self, generation: _Generation, message: Message) -> None:
        key = message.key() or b""
        if load := header(message, LOAD_HEADER):
            generation.inside_load = load == MORE_FOLLOWS
            generation.load_ends_by = None
        record = self._table.read(message)
        generation.unreadable.discard(key)
        if record is None:
            generation.blocks.delete(key)
        elif isinstance(record, InputError):
            # Keeping the key's last good record would differ from a rebuild, once compaction has run.
            generation.blocks.delete(key)
            generation.unreadable.add(key)
            self._report(message, record)
        else:
            generation.blocks.put(key, self._table.block(record), record)

    def _every_load_is_whole(self, generation: _Generation) -> bool:
        """The committed end falls inside a load when another writer opened a transaction during it."""
        if not generation.inside_load:
            return True
        # The load's last record may have been compacted away. But what was read of the load is committed,
        # so all of it lies before the end of what is written now.
        if generation.load_ends_by is None:
            generation.load_ends_by = self._cluster.written_ends(self._topic, [0])[0]
        return generation.reader.position >= generation.load_ends_by

    def _publish(self, generation: _Generation, edition: Edition, over: Head | None) -> None:
        blocks = generation.blocks
        changes = blocks.pack()
        head = Head(
            edition, len(blocks), len(blocks.sizes), len(generation.unreadable), generation.changed_at
        )
        whole = generation.published is None
        if not self._store.publish(head, blocks.digests, changes, over=over, whole=whole):
            self.forget()
            return
        generation.published = head
        if whole:
            self._metrics.cache_rebuilds.labels(self._table.name).inc()
            log.info(
                "copied %s into Redis: version %d, %d records", self._topic, edition.version, len(blocks)
            )

    def _report(self, message: Message, problem: InputError) -> None:
        self._metrics.bad_records.labels(self._table.name).inc()
        self._bad_records += 1
        if self._bad_records <= BAD_RECORDS_LOGGED:
            log.warning("%s", describe_unusable(message, problem))
