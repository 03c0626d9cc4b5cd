"""Verdicts kept in the `verdicts` topic."""

import logging
import random
import time

from confluent_kafka import KafkaException

from matching.messages import event_key, parse_event_key
from matching.verdicts import Verdict, encode_verdict
from workers.kafka.cluster import REQUEST_SECONDS, Cluster
from workers.kafka.errors import NOT_AUTHORISED, error_of, failure
from workers.kafka.follower import Follower
from workers.kafka.tables import record_headers
from workers.kafka.topics import check_topics
from workers.kafka.writer import Writer, insist, produce
from workers.verdicts.store import Edit, Store
from workers.verdicts.table import VERDICTS

TRANSACTION_TIMEOUT_MS = 10_000
PATIENCE_SECONDS = 20

# The client logs being fenced as fatal, and here it is routine.
_client_log = logging.getLogger("librdkafka.verdicts")
_client_log.addFilter(lambda record: record.levelno < logging.CRITICAL)


class TopicStore(Store):
    """Kafka has no compare-and-set, so every writer uses one transactional id.

    Whoever starts to write fences the others. A commit that succeeds therefore proves that nobody
    wrote since this writer last read the topic, and a fenced writer reads again before it tries again.
    """

    def __init__(self, cluster: Cluster) -> None:
        super().__init__(cluster.topics.verdicts)
        check_topics(cluster, [self.name])
        self.cluster = cluster
        self._follower = Follower(cluster, self.name, VERDICTS)
        self._writer: Writer | None = None
        self.refresh()

    def close(self) -> None:
        with self._lock:
            self._follower.close()

    def _read(self) -> None:
        for key, verdict in self._follower.changes():
            if listing_key := parse_event_key(key):
                self._take([verdict or Verdict(*listing_key)])

    def _change(self, edit: Edit) -> list[Verdict]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        edited: list[Verdict] = []
        while True:
            try:
                writer = self._writer = self._writer or self._take_turn()
                self._read()
                # A commit that seemed to fail may have gone through, and must not be made twice.
                if not edited or any(self[v.key].decisions != v.decisions for v in edited):
                    edited = edit()
                    self._commit(writer, edited)
                    self._take(edited)
                return edited
            except KafkaException as exception:
                self._writer, error = None, error_of(exception)
                if error.code() in NOT_AUTHORISED or time.monotonic() > deadline:
                    raise failure("save the verdict", error) from None
                time.sleep(random.uniform(0, 0.2))  # Or two writers could fence each other for ever.

    def _take_turn(self) -> Writer:
        config = {
            "transactional.id": self.cluster.settings.named("verdicts"),
            "transaction.timeout.ms": TRANSACTION_TIMEOUT_MS,
            "retry.backoff.ms": 10,
            "logger": _client_log,
        }
        writer = Writer(self.cluster, self.name, config)
        insist(lambda: writer.producer.init_transactions(REQUEST_SECONDS), PATIENCE_SECONDS)
        writer.producer.list_topics(self.name, timeout=REQUEST_SECONDS)
        return writer

    def _commit(self, writer: Writer, verdicts: list[Verdict]) -> None:
        if verdicts:
            writer.producer.begin_transaction()
            for verdict in verdicts:
                value = encode_verdict(verdict) if verdict.decisions else None
                produce(writer.producer, self.name, event_key(*verdict.key), value, headers=record_headers())
            insist(lambda: writer.producer.commit_transaction(REQUEST_SECONDS), PATIENCE_SECONDS)
