"""Reading a stretch of one partition, outside any consumer group."""

import time
from bisect import bisect_left
from collections.abc import Iterator
from typing import Self

from confluent_kafka import KafkaError, Message, TopicPartition

from workers.kafka.cluster import Cluster
from workers.kafka.errors import KafkaFailure, failure

STALL_SECONDS = 12
CHUNK = 5_000
# Long enough for the broker to abort the transaction of a worker that died.
SETTLE_SECONDS = 45


class PartitionReader:
    """Reads committed records in order. Everything before `position` has been handed out."""

    def __init__(self, cluster: Cluster, topic: str, partition: int = 0, start: int = 0) -> None:
        self.position = start
        self._topic, self._partition = topic, partition
        self._ahead: list[Message] = []
        self._fetched = start
        self._consumer = cluster.consumer(
            {
                # The client insists on a group, though it never joins it.
                "group.id": cluster.settings.named("reader"),
                "enable.partition.eof": True,
                "fetch.wait.max.ms": 50,
                "queued.max.messages.kbytes": 8192,
            }
        )
        # An offset that is gone falls back on the oldest. Asking for the oldest by name takes half a second.
        self._consumer.assign([TopicPartition(topic, partition, start)])

    def read_to(self, end: int) -> Iterator[list[Message]]:
        """Yields the records before `end`, in chunks. Raises KafkaFailure if they stop coming."""
        progress_at = time.monotonic()
        while self.position < end:
            if self._fetched <= self.position:
                self._fetch()
            if self._fetched > self.position:
                within = bisect_left(self._ahead, end, key=offset_of)
                chunk, self._ahead = self._ahead[:within], self._ahead[within:]
                self.position = min(self._fetched, end)
                yield chunk
                progress_at = time.monotonic()
            elif time.monotonic() - progress_at > STALL_SECONDS:
                raise KafkaFailure(f"cannot read the topic {self._topic}: no answer; check that Kafka is up")

    def read_at(self, offset: int) -> Message | None:
        """The record there, if it still exists. Offsets must be asked for in ascending order."""
        if offset > self._fetched + CHUNK:
            self._consumer.assign([TopicPartition(self._topic, self._partition, offset)])
            self.position, self._fetched, self._ahead = offset, offset, []
        found = [m for chunk in self.read_to(offset + 1) for m in chunk[-1:] if offset_of(m) == offset]
        return found[0] if found else None

    def close(self) -> None:
        self._consumer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _fetch(self) -> None:
        for message in self._consumer.consume(CHUNK, 0.02):
            error = message.error()
            if error is None:
                self._ahead.append(message)
                self._fetched = offset_of(message) + 1
            elif error.code() == KafkaError._PARTITION_EOF:
                # Transaction markers and aborted records take offsets but are never delivered.
                self._fetched = max(self._fetched, offset_of(message))
            else:
                raise failure(f"read the topic {self._topic}", error)


def offset_of(message: Message) -> int:
    return message.offset() or 0


def header(message: Message, name: str) -> bytes | None:
    """The value of one header, if the record has it."""
    headers = message.headers()
    value = dict(headers).get(name) if headers else None
    return value if isinstance(value, bytes) else None


def read_partition(cluster: Cluster, topic: str, partition: int, end: int) -> Iterator[Message]:
    """Every committed record of a partition before `end`."""
    with PartitionReader(cluster, topic, partition) as reader:
        for chunk in reader.read_to(end):
            yield from chunk


def settled_ends(cluster: Cluster, topic: str, seconds: float) -> dict[int, int]:
    """Each partition's end, once the transactions that are open now have finished.

    A commit returns a moment before readers can see it, so whoever must see every earlier commit waits here.
    """
    written = cluster.written_ends(topic, cluster.partitions(topic))
    deadline = time.monotonic() + seconds
    while True:
        ends = cluster.ends(topic, written)
        if all(ends[partition] >= written[partition] for partition in written):
            return ends
        if time.monotonic() > deadline:
            raise KafkaFailure(
                f"another writer's transaction on the topic {topic} is still open after {seconds:.0f} s; "
                "try again when it has finished or timed out"
            )
        time.sleep(0.05)
