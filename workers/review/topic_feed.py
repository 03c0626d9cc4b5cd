"""The page's events and catalog, from Kafka."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from matching import Catalog, InputError, Matcher
from matching.messages import decode_event
from matching.verdicts import ListingKey
from workers.background import Reminder
from workers.catalog.following import CatalogFollower
from workers.kafka.cluster import Cluster
from workers.kafka.errors import KafkaFailure
from workers.kafka.follower import LostTrack
from workers.kafka.reader import PartitionReader
from workers.requests.sending import Requester
from workers.review.desk import Desk
from workers.verdicts.events import newest_events

log = logging.getLogger(__name__)

READ_SECONDS = 1.0
"""Corrections get their turn this often, even while a long topic is being read."""


class TopicFeed:
    """Reads `matches` from its start and keeps following it. One thread calls `step`, and at last `close`."""

    def __init__(self, desk: Desk, cluster: Cluster) -> None:
        self._desk, self._cluster = desk, cluster
        self._requester: Requester | None = None
        self._readers: dict[int, PartitionReader] = {}
        self._to_correct: list[ListingKey] = []
        self._reminder = Reminder(log)
        desk.correct = self._to_correct.append
        desk.trouble = "Reading the events, so the queue is not complete yet."

    def step(self) -> None:
        try:
            self._catch_up()
        except LostTrack:
            raise
        except KafkaFailure as failure:
            self._requester = None  # A writer that has failed once stays failed.
            self._desk.trouble = f"The queue may be out of date: {failure}"
            self._reminder.warn(str(failure))

    def close(self) -> None:
        with suppress(KafkaFailure):
            if self._to_correct:
                self._catch_up()
        if self._to_correct:
            log.warning("the last verdicts are saved, but their events are not corrected; run `rematch`")
        for reader in self._readers.values():
            reader.close()

    def _catch_up(self) -> None:
        # In this order: the view includes the verdicts to be corrected for, and the
        # backlog knows every verdict that went into the events that it is offered.
        keys = self._to_correct[:]
        requester = self._requester = self._requester or Requester(self._cluster)
        requester.look_again()
        self._desk.store.refresh()
        unread = self._read_to(requester.ends)
        self._desk.trouble = f"The queue is not complete yet: {unread:,} events to read." if unread else None

        cases = [] if unread else list(filter(None, map(self._desk.backlog.case, set(keys))))
        elsewhere = newest_events(self._cluster, requester.ends, set(keys) - {case.key for case in cases})
        requester.repeat([*(case.event for case in cases), *elsewhere.values()])
        del self._to_correct[: len(keys)]

    def _read_to(self, ends: dict[int, int]) -> int:
        """Returns how many offsets are left when the time is up."""
        topic, deadline = self._cluster.topics.matches, time.monotonic() + READ_SECONDS
        for partition in ends.keys() - self._readers.keys():
            self._readers[partition] = PartitionReader(self._cluster, topic, partition)
        for partition, reader in self._readers.items():
            if ends.get(partition, -1) < reader.position:
                raise LostTrack(f"the topic {topic} was made anew; start this command again")
            for chunk in reader.read_to(ends[partition]):
                for message in chunk:
                    self._offer(message.value())
                if time.monotonic() > deadline:
                    break
        return sum(ends[partition] - reader.position for partition, reader in self._readers.items())

    def _offer(self, value: bytes | None) -> None:
        try:
            if value:
                self._desk.backlog.offer(decode_event(value))
        except InputError as problem:
            self._reminder.warn(f"an event is left out of the queue: {problem}", about="event")


def follow_catalog(desk: Desk, follower: CatalogFollower, matcher_for: Callable[[Catalog], Matcher]) -> None:
    """One step. The feed reports an outage, and an emptied catalog leaves the last one in use."""
    try:
        if (catalog := follower.current()) is not desk.matcher.catalog:
            desk.use(matcher_for(catalog))
    except LostTrack:
        raise
    except (KafkaFailure, InputError):
        return
