"""Publishing a batch's answers and its offsets in one transaction."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future

from confluent_kafka import KafkaError, KafkaException, Producer, TopicPartition

from workers.kafka.cluster import REQUEST_SECONDS, Cluster
from workers.kafka.errors import NOT_AUTHORISED, UNANSWERED, KafkaFailure, error_of, failure
from workers.kafka.writer import insist, produce_all
from workers.stream.inbox import Batch

log = logging.getLogger(__name__)

Records = Mapping[str, Iterable[tuple[bytes | None, bytes]]]
"""Keys and values, by topic."""

# Readers of `matches` wait this long for the open transaction of a worker that died.
TRANSACTION_TIMEOUT_MS = 10_000
TRANSACTIONS = {
    "transaction.timeout.ms": TRANSACTION_TIMEOUT_MS,
    # A transaction that starts while the last is being marked is told to try again.
    "retry.backoff.ms": 10,
    # The commit sends at once. A short linger would only make the client's thread spin.
    "linger.ms": 500,
    "delivery.report.only.error": True,
}
MAX_FAILURES_IN_A_ROW = 20
# These go on for as long as a rebalance does, and say nothing about whether publishing can work.
REBALANCING = {KafkaError.ILLEGAL_GENERATION, KafkaError.UNKNOWN_MEMBER_ID, KafkaError.REBALANCE_IN_PROGRESS}
# A timed-out transaction fences its producer too, so one fencing does not mean that there is a twin.
MAX_FENCINGS_A_MINUTE = 3
FENCED = {KafkaError._FENCED, KafkaError.PRODUCER_FENCED, KafkaError.INVALID_PRODUCER_EPOCH}


class Outbox:
    """Owns the transactional producer. No call blocks for much longer than the transaction timeout.

    Each raises KafkaFailure when trying again cannot help.
    """

    def __init__(self, cluster: Cluster, worker_name: str) -> None:
        self._cluster = cluster
        self._id = cluster.settings.named(f"worker-{worker_name}")
        self._producer: Producer | None = None
        self._failures = 0
        self._fenced_at: list[float] = []

    def open(self) -> bool:
        """Whether a batch can be committed. Starting a producer settles what an earlier one left open."""
        if self._producer is not None:
            return True
        topics = self._cluster.topics
        producer = self._cluster.producer({**TRANSACTIONS, "transactional.id": self._id})
        try:
            producer.init_transactions(REQUEST_SECONDS)
            # Or the first record for each would wait for the client's next look at the cluster.
            for topic in (topics.matches, topics.dead_letters):
                producer.list_topics(topic, timeout=REQUEST_SECONDS)
        except KafkaException as exception:
            error = error_of(exception)
            if error.retriable() or error.code() in UNANSWERED:
                return False
            raise failure("start transactions", error) from None
        self._producer = producer
        return True

    def commit(self, batch: Batch, records: Records) -> bool:
        """Whether the batch is known to be committed. If not, it must be put back."""
        producer = self._producer
        assert producer is not None, "open() comes first"
        offsets = [TopicPartition(self._cluster.topics.listings, *at) for at in batch.next_offsets.items()]
        seconds = int(self._cluster.properties.get("transaction.timeout.ms", TRANSACTION_TIMEOUT_MS)) / 1000

        def finish() -> None:
            insist(lambda: producer.send_offsets_to_transaction(offsets, batch.membership), seconds)
            insist(producer.commit_transaction, seconds)

        try:
            producer.begin_transaction()
            for topic, pairs in records.items():
                produce_all(producer, topic, pairs)
            # After a broker has gone, librdkafka can wait for ever here, whatever timeout it is given.
            _in_a_thread(finish).result(seconds)
        except KafkaException as exception:
            self._abort(producer, error_of(exception))
        except TimeoutError:
            log.warning("a transaction timed out, and its listings will be read again")
            self._producer = None
        else:
            self._failures = 0
            return True
        return False

    def _abort(self, producer: Producer, error: KafkaError) -> None:
        self._failures += error.code() not in REBALANCING
        if error.code() in NOT_AUTHORISED or self._failures >= MAX_FAILURES_IN_A_ROW:
            raise failure("publish answers", error)
        log.warning("a transaction failed, and its listings will be read again: %.200s", error.str())
        try:
            producer.abort_transaction(REQUEST_SECONDS)
        except KafkaException as exception:
            self._producer = None
            if {error.code(), error_of(exception).code()} & FENCED:
                self._watch_for_a_twin()

    def _watch_for_a_twin(self) -> None:
        now = time.monotonic()
        self._fenced_at = [at for at in self._fenced_at if now - at < 60] + [now]
        if len(self._fenced_at) >= MAX_FENCINGS_A_MINUTE:
            raise KafkaFailure(f"another worker is using the id {self._id}; give each its own --worker-id")


def _in_a_thread(call: Callable[[], None]) -> Future[None]:
    """Not an executor's thread, which would keep the process from exiting if the call never returns."""
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            call()
        except Exception as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    threading.Thread(target=run, name="commit", daemon=True).start()
    return outcome
