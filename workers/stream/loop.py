"""The commit path. docs/guarantees.md says what it promises."""

import logging
import threading
import time
from dataclasses import dataclass, field

from workers.background import Reminder
from workers.cache.replica import NotReady
from workers.catalog.live import LiveCatalog
from workers.kafka.errors import KafkaFailure
from workers.metrics.catalogue import Metrics
from workers.settings import Topics
from workers.stream.answers import answer, encode
from workers.stream.arrivals import read_arrivals
from workers.stream.counting import count_batch
from workers.stream.history import History
from workers.stream.inbox import Batch, Inbox
from workers.stream.outbox import Outbox
from workers.verdicts.live import LiveVerdicts

log = logging.getLogger(__name__)


@dataclass
class Loop:
    topics: Topics
    inbox: Inbox
    outbox: Outbox
    catalog: LiveCatalog
    verdicts: LiveVerdicts
    history: History
    metrics: Metrics
    stop: threading.Event
    _reminder: Reminder = field(default_factory=lambda: Reminder(log))

    def turn(self) -> str | None:
        """Answers one batch if there is one. Returns what keeps the worker from answering, if anything."""
        self.history.tidy()

        # 1. Without a current catalog and verdicts, take nothing: a wrong answer would be committed.
        if not self.outbox.open():
            obstacle: str | None = "waiting for Kafka to start transactions"
        else:
            obstacle = self.catalog.problem() or self.verdicts.problem()
        if obstacle:
            self.inbox.wait()
            return obstacle

        # 2. Take a batch. Nothing polls from here to the commit, so no rebalance meets an open transaction.
        started = time.perf_counter()
        batch = self.inbox.take()
        if batch:
            self.metrics.stage_seconds.labels("consume").observe(time.perf_counter() - started)
            if self._process(batch):
                self.inbox.committed(batch)
            else:
                self.inbox.put_back(batch)
        return None

    def _process(self, batch: Batch) -> bool:
        stage = self.metrics.stage_seconds.labels

        # 3. Read the messages, and let each request give way to a later scrape.
        try:
            with stage("decode").time():
                arrivals, unusable = read_arrivals(batch.messages)
                requests = [arrival.request for arrival in arrivals if arrival.request]
                if requests:
                    arrivals = self.history.brought_up_to_date(arrivals)
            needed = max((request.needs.get("catalog", 0) for request in requests), default=0)
            version, matcher = self.catalog.at_least(needed, self.stop)
            needed = max((request.needs.get("verdicts", 0) for request in requests), default=0)
            verdicts = self.verdicts.at_least(needed, self.stop)
        except (NotReady, KafkaFailure) as obstacle:
            self._reminder.warn(f"a batch must wait: {obstacle}", about="batch")
            return False

        # 4. Match, all against one version of the catalog.
        with stage("match").time():
            answers = answer(arrivals, matcher, verdicts)
            answers.refused += unusable

        # 5. Make exactly one record of each message: an event or a dead letter.
        with stage("encode").time():
            records, answers = encode(answers, self.topics, matcher.version, version)

        # 6. Publish the records and the batch's offsets together, or neither.
        with stage("commit").time():
            committed = self.outbox.commit(batch, records)

        # 7. Count only what was committed.
        if committed:
            count_batch(self.metrics, batch, answers)
        else:
            self.metrics.aborts.inc()
        return committed
