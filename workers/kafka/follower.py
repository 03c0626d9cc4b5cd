"""Following a compacted topic straight from Kafka, for programs that do without the cache."""

import logging
import time
from collections.abc import Iterator
from typing import Generic

from matching import InputError
from workers.kafka.cluster import Cluster
from workers.kafka.errors import KafkaFailure
from workers.kafka.reader import PartitionReader, settled_ends
from workers.kafka.tables import NewerFormat, Record, Table, describe_unusable
from workers.kafka.topics import MIN_TOMBSTONE_MS

log = logging.getLogger(__name__)

SETTLE_SECONDS = 70


class LostTrack(KafkaFailure):
    """What was read so far cannot be built on."""


class Follower(Generic[Record]):
    """One thread at a time drives it."""

    def __init__(self, cluster: Cluster, topic: str, table: Table[Record]) -> None:
        self._cluster, self._topic, self._table = cluster, topic, table
        self._identity = cluster.identity(topic)
        self._reader = PartitionReader(cluster, topic)
        self._read_at = time.time()
        self._refusal: NewerFormat | None = None

    def changes(self) -> Iterator[tuple[bytes, Record | None]]:
        """Everything committed since the last call. None is a key that is deleted, or unusable."""
        if self._refusal:  # The rest of its chunk was never handed out.
            raise self._refusal
        end = settled_ends(self._cluster, self._topic, SETTLE_SECONDS)[0]
        if self._cluster.identity(self._topic) != self._identity or end < self._reader.position:
            raise LostTrack(f"the topic {self._topic} was made anew; start this command again")
        if end > self._reader.position and time.time() - self._read_at > MIN_TOMBSTONE_MS / 1000:
            raise LostTrack(f"the topic {self._topic} was out of reach for an hour; start this command again")
        unusable: dict[bytes, str] = {}
        for chunk in self._reader.read_to(end):
            for message in chunk:
                key = message.key() or b""
                unusable.pop(key, None)  # A record that has been replaced is no longer worth a warning.
                try:
                    record = self._table.read(message)
                except NewerFormat as refusal:
                    self._refusal = refusal
                    raise
                if isinstance(record, InputError):
                    unusable[key] = describe_unusable(message, record)
                    record = None
                yield key, record
        for warning in unusable.values():
            log.warning("%s", warning)
        self._read_at = time.time()

    def close(self) -> None:
        self._reader.close()
