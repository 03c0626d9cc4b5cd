"""Writing records from a command, so that none fails unnoticed."""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from confluent_kafka import KafkaError, KafkaException, Message, Producer

from workers.kafka.cluster import Cluster
from workers.kafka.errors import error_of, failure

ANY_PARTITION = -1
DELIVERY_SECONDS = 30


def produce(producer: Producer, topic: str, key: bytes | None, value: bytes | None, **more: Any) -> None:
    """Queues a record, waiting for room if the local queue is full."""
    while True:
        try:
            return producer.produce(topic, value, key, **more)
        except BufferError:
            producer.poll(0.05)


def produce_all(producer: Producer, topic: str, records: Iterable[tuple[bytes | None, bytes]]) -> None:
    """Like `produce` for each key and value, at less cost."""
    queue = producer.produce
    for key, value in records:
        try:
            queue(topic, value, key)
        except BufferError:
            produce(producer, topic, key, value)


def insist(call: Callable[[], object], seconds: float) -> None:
    """A transactional call that fails as "retriable" has to be made again; it resumes where it was."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            call()
            return
        except KafkaException as exception:
            if not error_of(exception).retriable() or time.monotonic() > deadline:
                raise


class Writer:
    """Writes to one topic, in order for each key. Nothing is known to be stored until `flush` returns."""

    def __init__(self, cluster: Cluster, topic: str, config: Mapping[str, Any] | None = None) -> None:
        cluster.partitions(topic)  # A missing topic is reported now, and not after the delivery timeout.
        self.topic, config = topic, config or {}
        self._error: KafkaError | None = None
        self.producer = cluster.producer(
            {
                "linger.ms": 20,
                # In a transaction it is the transaction's timeout, and the client refuses a longer one.
                **({} if "transactional.id" in config else {"message.timeout.ms": DELIVERY_SECONDS * 1000}),
                "delivery.report.only.error": True,
                "on_delivery": self._failed,
                **config,
            }
        )

    def send(
        self,
        key: bytes,
        value: bytes | None,
        *,
        partition: int = ANY_PARTITION,
        headers: Mapping[str, bytes] | None = None,
    ) -> None:
        """Queues a record. A value of None is a tombstone."""
        try:
            produce(self.producer, self.topic, key, value, partition=partition, headers=headers)
        except KafkaException as exception:
            self._error = self._error or error_of(exception)
        self._check()

    def flush(self) -> None:
        """Blocks until every record is stored, or raises KafkaFailure."""
        while self.producer.flush(0.2):
            self._check()
        self._check()

    def _failed(self, error: KafkaError, _: Message) -> None:
        self._error = self._error or error

    def _check(self) -> None:
        if self._error:
            raise failure(f"write to the topic {self.topic}", self._error)
