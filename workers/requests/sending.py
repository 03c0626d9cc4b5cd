"""Sending requests through the listing's own partition, where they take their turn among the scrapes."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

import msgspec

from matching import InputError
from matching.messages import Event, Source, decode_event, event_key
from workers.kafka.cluster import Cluster
from workers.kafka.reader import SETTLE_SECONDS, read_partition, settled_ends
from workers.kafka.writer import Writer
from workers.stream.arrivals import REQUEST_HEADER, Request


class Requester:
    """A view of the answers so far, and requests that are made on the strength of it.

    Send a request only for a listing that `current_events` shows no later scrape of. The worker
    checks everything that came after this view was taken.
    """

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.look_again()
        self._writer = Writer(cluster, cluster.topics.listings)

    def look_again(self) -> None:
        """Moves the view to the present. It reaches as far as `ends` in `matches`."""
        cluster, topics = self._cluster, self._cluster.topics
        # In this order: every answer before `known` is then within the ends of `matches`.
        self._known = cluster.answered(cluster.partitions(topics.listings))
        self.ends = settled_ends(cluster, topics.matches, SETTLE_SECONDS)
        self._needs = {
            "catalog": cluster.end(topics.catalog),
            "verdicts": settled_ends(cluster, topics.verdicts, SETTLE_SECONDS)[0],
        }

    def current_events(self) -> Iterator[tuple[bytes, Event]]:
        """The newest event of each key. It holds the keys of one partition at a time in memory."""
        topic = self._cluster.topics.matches
        for partition, end in self.ends.items():
            messages = read_partition(self._cluster, topic, partition, end) if end else ()
            for key, value in {message.key(): message.value() for message in messages}.items():
                if key and value:
                    try:
                        yield key, decode_event(value)
                    except InputError as problem:
                        raise InputError(
                            f"{topic}, key {key[:100].decode(errors='replace')}: {problem}"
                        ) from None

    def send(self, key: bytes, payload: bytes | None, source: Source, received_at: datetime) -> None:
        """Asks for the message that stood at `source` to be answered again, from the current catalog."""
        if source.partition not in self._known:
            raise InputError(
                f"{self._writer.topic} no longer has the partition {source.partition} that a listing came "
                "through; give the topic as many partitions as it had"
            )
        request = Request(source.offset, received_at, self._known[source.partition], self._needs)
        headers = {REQUEST_HEADER: msgspec.json.encode(request)}
        self._writer.send(key, payload, partition=source.partition, headers=headers)

    def repeat(self, events: Iterable[Event], advance: Callable[[int], None] = lambda steps: None) -> int:
        """`events` are the newest in the view. Returns how many were not withdrawn, once all are sent."""
        sent = 0
        for event in events:
            if event.reason != "withdrawn" and event.source and event.observed_at:
                key = event_key(event.seller, event.listing_id)
                self.send(key, bytes(event.listing), event.source, event.observed_at)
                sent += 1
                advance(1)
        self.flush()
        return sent

    def flush(self) -> None:
        """Blocks until the requests are stored."""
        self._writer.flush()
