"""Publishing a batch's answers and its offsets in one transaction."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Mapping

from confluent_kafka import KafkaError, KafkaException, Producer, TopicPartition

from workers.kafka.cluster import REQUEST_SECONDS, Cluster
from workers.kafka.errors import NOT_AUTHORISED, KafkaFailure, error_of, failure
from workers.kafka.writer import produce, repeat_while_retriable
from workers.stream.inbox import Batch

log = logging.getLogger(__name__)

Records = Mapping[str, Iterable[tuple[bytes | None, bytes]]]
"""Keys and values, by topic."""

# Readers of `matches` wait this long for the open transaction of a worker that died.
TRANSACTION_TIMEOUT_MS = 10_000
MAX_FAILURES_IN_A_ROW = 20
# A timed-out transaction fences its producer too, so one fencing does not mean that there is a twin.
MAX_FENCINGS_A_MINUTE = 3
FENCED = {KafkaError._FENCED, KafkaError.PRODUCER_FENCED, KafkaError.INVALID_PRODUCER_EPOCH}


class Outbox:
    """Owns the transactional producer. Its calls wait out a Kafka outage, unless `stop` is set."""

    def __init__(self, cluster: Cluster, worker_name: str, stop: threading.Event) -> None:
        self._cluster = cluster
        self._id = cluster.settings.named(f"worker-{worker_name}")
        self._stop = stop
        self._failures = 0
        self._fenced_at: list[float] = []
        self._producer = self._open()

    def commit(self, batch: Batch, records: Records) -> bool:
        """Whether the batch is known to be committed. If not, it must be put back.

        Raises KafkaFailure when trying again cannot help.
        """
        producer = self._producer
        offsets = [TopicPartition(self._cluster.topics.listings, *at) for at in batch.next_offsets.items()]
        try:
            producer.begin_transaction()
            for topic, pairs in records.items():
                for key, value in pairs:
                    produce(producer, topic, key, value)
            self._insist(lambda: producer.send_offsets_to_transaction(offsets, batch.membership))
            self._insist(producer.commit_transaction)
        except KafkaException as exception:
            self._recover(error_of(exception))
            return False
        self._failures = 0
        return True

    def _recover(self, error: KafkaError) -> None:
        self._failures += 1
        if error.code() in NOT_AUTHORISED or self._failures >= MAX_FAILURES_IN_A_ROW:
            raise failure("publish answers", error)
        log.warning("a transaction failed, and its listings will be read again: %s", error.str())
        try:
            self._insist(lambda: self._producer.abort_transaction(REQUEST_SECONDS))
        except KafkaException as exception:
            if self._stop.is_set():
                return  # The broker aborts it when it times out.
            self._watch_for_a_twin(error, error_of(exception))
            # This producer is finished. Starting another under its id settles what it left open.
            self._producer = self._open()

    def _watch_for_a_twin(self, *errors: KafkaError) -> None:
        if any(error.code() in FENCED for error in errors):
            now = time.monotonic()
            self._fenced_at = [at for at in self._fenced_at if now - at < 60] + [now]
            if len(self._fenced_at) >= MAX_FENCINGS_A_MINUTE:
                raise KafkaFailure(
                    f"another worker is using the id {self._id}; give each its own --worker-id"
                )

    def _open(self) -> Producer:
        producer = self._cluster.producer(
            {
                "transactional.id": self._id,
                "transaction.timeout.ms": TRANSACTION_TIMEOUT_MS,
                "delivery.report.only.error": True,
                # A transaction that starts while the last is being marked is told to try again.
                "retry.backoff.ms": 10,
            }
        )
        with self._cluster.trying_to("start transactions"):
            self._insist(lambda: producer.init_transactions(REQUEST_SECONDS))
            # Or the first record for each would wait for the client's next look at the cluster.
            for topic in (self._cluster.topics.matches, self._cluster.topics.dead_letters):
                producer.list_topics(topic, timeout=REQUEST_SECONDS)
        return producer

    def _insist(self, call: Callable[[], object]) -> None:
        repeat_while_retriable(call, give_up=self._stop.is_set)
