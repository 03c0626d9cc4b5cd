"""One Kafka cluster: the source of clients, and of facts about topics and groups."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

from confluent_kafka import (
    Consumer,
    IsolationLevel,
    KafkaError,
    KafkaException,
    Producer,
    TopicCollection,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, ClusterMetadata, OffsetSpec

from matching.errors import InputError
from workers.kafka.errors import NOT_AUTHENTICATED, UNANSWERED, error_of, failure
from workers.kafka.group import GroupObserver
from workers.kafka.properties import user_properties
from workers.settings import Settings

Client = TypeVar("Client")

CONNECT_SECONDS = 8
REQUEST_SECONDS = 5
# The client's limit on a record, a little under the broker's default.
MAX_MESSAGE_BYTES = 1_000_000
LEADER_CHANGED = {KafkaError.FENCED_LEADER_EPOCH, KafkaError.NOT_LEADER_FOR_PARTITION}

EVERY_CLIENT = {
    "client.id": "shelfmatch",
    "allow.auto.create.topics": False,
    "reconnect.backoff.max.ms": 1000,
    "socket.nagle.disable": True,
    # Errors reach the user through exceptions. The `debug` property brings librdkafka's own log back.
    "log_level": 0,
    "logger": logging.getLogger("librdkafka"),
}
EVERY_CONSUMER = {
    "isolation.level": "read_committed",
    "enable.auto.commit": False,
    "auto.offset.reset": "earliest",
    # The default waits a second each time that the local queue fills, which is always in a backlog.
    "fetch.queue.backoff.ms": 10,
}
EVERY_PRODUCER = {
    "enable.idempotence": True,
    # As Java clients do; librdkafka's default sends a key elsewhere.
    "partitioner": "murmur2_random",
    "message.max.bytes": MAX_MESSAGE_BYTES,
}


class Cluster:
    """Threads may share it. Each question is answered within a few seconds, or raises KafkaFailure."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.topics = settings.topics
        self.properties = user_properties(settings)
        self._connection_error: KafkaError | None = None
        self.admin = self._client(AdminClient, {"error_cb": self._remember})
        self._metadata = self._connect()
        self.broker_count = len(self._metadata.brokers)

    def consumer(self, config: Mapping[str, Any]) -> Consumer:
        return self._client(Consumer, {**EVERY_CONSUMER, **config})

    def producer(self, config: Mapping[str, Any]) -> Producer:
        return self._client(Producer, {**EVERY_PRODUCER, **config})

    @contextmanager
    def trying_to(self, doing: str) -> Iterator[None]:
        """Turns the client's exceptions into a KafkaFailure that says "cannot <doing>" and why."""
        try:
            yield
        except KafkaException as exception:
            raise failure(doing, self._cause(exception)) from None
        self.admin.poll(0)
        self._connection_error = None

    def partitions(self, topic: str) -> list[int]:
        with self.trying_to(f"find the topic {topic}"):
            found = self.admin.list_topics(topic, timeout=REQUEST_SECONDS).topics[topic]
            if found.error:
                raise KafkaException(found.error)
        return sorted(found.partitions)

    def identity(self, topic: str) -> str:
        """Differs between a topic and a later one of the same name, whose offsets mean something else."""
        if not self._describes_topics:
            return str(self._metadata.cluster_id)
        with self.trying_to(f"find the topic {topic}"):
            asked = self.admin.describe_topics(TopicCollection([topic]), request_timeout=REQUEST_SECONDS)
            return str(asked[topic].result().topic_id)

    def starts(self, topic: str, partitions: Iterable[int]) -> dict[int, int]:
        """The oldest offset that each partition still holds."""
        return self._offsets(topic, partitions, OffsetSpec.earliest(), IsolationLevel.READ_COMMITTED)

    def ends(self, topic: str, partitions: Iterable[int]) -> dict[int, int]:
        """Where a reader of committed records stops: at the first open transaction, if there is one."""
        return self._offsets(topic, partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED)

    def written_ends(self, topic: str, partitions: Iterable[int]) -> dict[int, int]:
        """The end of everything written, committed or not."""
        return self._offsets(topic, partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)

    def end(self, topic: str) -> int:
        """The committed end of a topic that has one partition."""
        return self.ends(topic, [0])[0]

    def answered(self, partitions: Iterable[int]) -> dict[int, int]:
        """For each partition of `listings`, the offset before which the workers have answered everything."""
        topic = self.topics.listings
        starts = self.starts(topic, partitions)
        with self.trying_to(f"read the offsets of the group {self.settings.group}"):
            committed = self._group.committed(topic, starts, CONNECT_SECONDS)
        return {partition: max(starts[partition], offset) for partition, offset in committed.items()}

    def _offsets(
        self, topic: str, partitions: Iterable[int], which: OffsetSpec, isolation: IsolationLevel
    ) -> dict[int, int]:
        wanted = {TopicPartition(topic, partition): which for partition in partitions}
        if not wanted:
            return {}

        def ask() -> dict[int, int]:
            asked = self.admin.list_offsets(
                wanted, isolation_level=isolation, request_timeout=REQUEST_SECONDS
            )
            return {place.partition: answer.result().offset for place, answer in asked.items()}

        with self.trying_to(f"read the offsets of the topic {topic}"):
            try:
                return ask()
            except KafkaException as exception:
                if error_of(exception).code() not in LEADER_CHANGED:
                    raise
            # The client would go on asking the leader that it knew, for minutes.
            self.admin.list_topics(topic, timeout=REQUEST_SECONDS)
            return ask()

    @cached_property
    def _group(self) -> GroupObserver:
        # It reads no records. At `read_committed` it would wait for a gap between the workers' transactions.
        config = {"group.id": self.settings.group, "isolation.level": "read_uncommitted"}
        return GroupObserver(self.consumer(config))

    @cached_property
    def _describes_topics(self) -> bool:
        # That takes a controller, which the demo's embedded broker lacks.
        return self._metadata.controller_id in self._metadata.brokers

    def _client(self, kind: Callable[[dict[str, Any]], Client], config: Mapping[str, Any]) -> Client:
        try:
            return kind({**EVERY_CLIENT, **config, **self.properties})
        except KafkaException as exception:
            raise InputError(
                f"the Kafka properties are not usable: {error_of(exception).str()}; "
                "correct them (they take librdkafka's names, not Java's)"
            ) from None

    def _remember(self, error: KafkaError) -> None:
        if error.code() != KafkaError._ALL_BROKERS_DOWN:
            self._connection_error = error

    def _cause(self, exception: KafkaException) -> KafkaError:
        """An exception may only say that time ran out. Why it did comes through the callback."""
        self.admin.poll(0)
        error = error_of(exception)
        return (self._connection_error or error) if error.code() in UNANSWERED else error

    def _connect(self) -> ClusterMetadata:
        deadline = time.monotonic() + CONNECT_SECONDS
        while True:
            try:
                metadata: ClusterMetadata = self.admin.list_topics(self.topics.catalog, timeout=2)
            except KafkaException as exception:
                cause = self._cause(exception)
                if cause.code() in {*NOT_AUTHENTICATED, KafkaError._SSL} or time.monotonic() > deadline:
                    brokers = self.properties["bootstrap.servers"]
                    raise failure(f"connect to Kafka at {brokers}", cause) from None
            else:
                return metadata
