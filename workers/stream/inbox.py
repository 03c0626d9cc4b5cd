"""The worker's share of the `listings` topic."""

import logging
import math
from dataclasses import dataclass
from typing import Any

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, Message, TopicPartition

from workers.background import Reminder
from workers.kafka.cluster import REQUEST_SECONDS, Cluster
from workers.kafka.errors import NOT_AUTHORISED, error_of, failure
from workers.kafka.group import committed_offsets
from workers.kafka.reader import offset_of
from workers.metrics.catalogue import Metrics
from workers.settings import WorkerSettings

log = logging.getLogger(__name__)

PAUSED_POLL_SECONDS = 0.1
# After this error the client leaves the partition unread until it is assigned anew.
NO_START_OFFSET = "Failed to fetch committed offset"
# The other protocol, `consumer`, needs Kafka 4 and takes these from the broker.
CLASSIC_GROUP = {
    "group.protocol": "classic",
    "partition.assignment.strategy": "cooperative-sticky",
    "session.timeout.ms": 10_000,
    "heartbeat.interval.ms": 1000,
}


@dataclass(frozen=True, slots=True)
class Batch:
    messages: list[Message]
    next_offsets: dict[int, int]
    """For each partition in the batch, where to go on once it is committed."""
    membership: Any
    """The group's generation when the batch was taken. The broker refuses the commit if it has moved on."""


class Inbox:
    """Hands out batches. Each must be either committed or put back before the next is taken."""

    def __init__(self, cluster: Cluster, options: WorkerSettings, metrics: Metrics) -> None:
        self.topic = cluster.topics.listings
        self.positions: dict[int, int] = {}
        """For each partition owned, the next offset, if known. Replaced whole, so any thread may read it."""
        self._options = options
        self._metrics = metrics
        self._reminder = Reminder(log)
        self._joined = False
        self._lost_partitions = False
        self._paused: set[int] = set()
        self._to_rewind: set[int] = set()
        self._unplaced: set[int] = set()
        classic = cluster.properties.get("group.protocol", "classic") == "classic"
        self._consumer = cluster.consumer(
            {
                "group.id": cluster.settings.group,
                "fetch.wait.max.ms": 100,
                **(CLASSIC_GROUP if classic else {}),
            }
        )

    def take(self) -> Batch | None:
        """The next batch, or None after a short wait. The first call joins the group."""
        if not self._joined:
            self._consumer.subscribe([self.topic], on_assign=self._assigned, on_revoke=self._revoked)
            self._joined = True
        if self._to_rewind and not self._rewind():
            self.wait()
            return None
        if self._paused:
            self._consumer.resume(self._places(self._paused))
            self._paused.clear()

        # Before consuming, not after: a member that was expelled in between has a blank membership,
        # which the broker lets through unchecked.
        membership = self._consumer.consumer_group_metadata()
        self._lost_partitions = False
        messages = self._consume(self._options.batch_size, self._options.batch_wait_ms / 1000)
        if not messages:
            return None
        partitions: list[Any] = list(map(Message.partition, messages))
        first = dict(zip(reversed(partitions), reversed(messages), strict=True))
        last = dict(zip(partitions, messages, strict=True))
        batch = Batch(messages, {p: offset_of(message) + 1 for p, message in last.items()}, membership)
        # After a revocation, some of it may be another worker's.
        if self._lost_partitions or not self._is_unanswered(first):
            self.put_back(batch)
            return None
        return batch

    def committed(self, batch: Batch) -> None:
        self.positions = {**self.positions, **batch.next_offsets}

    def put_back(self, batch: Batch) -> None:
        """Its partitions will be read again from wherever the group has committed."""
        self._to_rewind.update(batch.next_offsets)

    def wait(self) -> None:
        """Takes nothing, but keeps polling for a moment, since the group expels a member that does not."""
        self._consumer.pause(self._places(set(self.positions) - self._paused))
        self._paused.update(self.positions)
        for message in self._consume(self._options.batch_size, PAUSED_POLL_SECONDS):
            self._to_rewind.add(message.partition() or 0)

    def close(self) -> None:
        """Leaves the group, so that the others take over at once."""
        self._consumer.close()

    def _consume(self, most: int, seconds: float) -> list[Message]:
        messages = self._consumer.consume(most, seconds)
        errors = [error for error in map(Message.error, messages) if error is not None]
        for error in errors:
            self._report(error)
        return [message for message in messages if message.error() is None] if errors else messages

    def _report(self, error: KafkaError) -> None:
        problem = failure(f"read the topic {self.topic}", error)
        if error.fatal() or error.code() in {KafkaError._FATAL, *NOT_AUTHORISED}:
            raise problem
        self._reminder.warn(str(problem), about=error.name())
        if error.str().startswith(NO_START_OFFSET):
            self._consumer.unsubscribe()
            self._joined = False

    def _is_unanswered(self, first: dict[int, Message]) -> bool:
        """Whether each partition's first message lies at or past what the group has committed.

        librdkafka takes "a transaction is still committing this offset" for "there is no offset" if the
        assignment changes while it asks, and then restarts the partition from its beginning.
        """
        try:
            self._place(self._unplaced & first.keys())
        except KafkaException as exception:
            self._report(error_of(exception))
            return False
        if all(offset_of(message) >= self.positions.get(p, math.inf) for p, message in first.items()):
            return True
        self._reminder.warn(f"the client went back in {self.topic}; returning to the committed offsets")
        return False

    def _rewind(self) -> bool:
        try:
            owned = self._to_rewind & self.positions.keys()
            self._place(owned)
            for partition in owned:
                offset = self.positions[partition] or OFFSET_BEGINNING
                self._consumer.seek(TopicPartition(self.topic, partition, offset))
        except KafkaException as exception:
            self._report(error_of(exception))
            return False
        self._to_rewind.clear()
        return True

    def _place(self, partitions: set[int]) -> None:
        """Takes their positions from the group, waiting out any transaction that is still deciding."""
        if partitions:
            committed = committed_offsets(self._consumer, self.topic, partitions, REQUEST_SECONDS)
            placed = {p: max(self.positions[p], offset) for p, offset in committed.items()}
            self.positions = {**self.positions, **placed}
            self._unplaced -= partitions

    def _places(self, partitions: set[int]) -> list[TopicPartition]:
        return [TopicPartition(self.topic, partition) for partition in partitions]

    # These two run inside `consume`, which would drop its batch if they raised.

    def _assigned(self, _: Consumer, places: list[TopicPartition]) -> None:
        self._unplaced.update(place.partition for place in places)
        self._own({**self.positions, **{place.partition: 0 for place in places}})

    def _revoked(self, _: Consumer, places: list[TopicPartition]) -> None:
        self._lost_partitions = True
        gone = {place.partition for place in places}
        self._unplaced -= gone
        self._own({partition: at for partition, at in self.positions.items() if partition not in gone})

    def _own(self, positions: dict[int, int]) -> None:
        if positions.keys() != self.positions.keys():
            self._metrics.rebalances.inc()
            log.info("partitions of %s: %s", self.topic, ", ".join(map(str, sorted(positions))) or "none")
        self.positions = positions
