"""Keeping a request from putting an old price on top of a newer one."""

import time
from collections import defaultdict
from collections.abc import Sequence

from workers.kafka.cluster import Cluster
from workers.kafka.reader import PartitionReader, offset_of
from workers.stream.arrivals import Arrival, read_arrivals

# The requests of one rematch come close together, and share what was re-read for the first.
KEEP_SECONDS = 30


class _Stretch:
    """The newest scrape of each key in a stretch of one partition."""

    def __init__(self, cluster: Cluster, partition: int, start: int) -> None:
        self.start = start
        self.reader = PartitionReader(cluster, cluster.topics.listings, partition, start)
        self.newest: dict[bytes, int] = {}
        self.used_at = time.monotonic()

    def extend_to(self, end: int) -> None:
        for chunk in self.reader.read_to(end):
            # A request counts as the scrape that it repeats: a replayed one may be the newest of its key.
            for arrival in read_arrivals(chunk)[0]:
                self.newest[arrival.key] = max(arrival.source.offset, self.newest.get(arrival.key, 0))
        self.used_at = time.monotonic()


class History:
    """Re-reads what came between a request's `known` offset and the request itself."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._stretches: dict[int, _Stretch] = {}

    def without_superseded(self, arrivals: Sequence[Arrival]) -> list[Arrival]:
        """Drops each request whose key has a later scrape or tombstone. May raise KafkaFailure."""
        known: defaultdict[int, list[int]] = defaultdict(list)
        last: dict[int, int] = {}
        for arrival in arrivals:
            if arrival.request:
                known[arrival.source.partition].append(arrival.request.known)
                last[arrival.source.partition] = offset_of(arrival.message)

        oldest_kept = self.cluster.starts(self.cluster.topics.listings, last)
        for partition, end in last.items():
            self._cover(partition, max(min(known[partition]), oldest_kept[partition]), end)

        def stands(arrival: Arrival) -> bool:
            if not arrival.request:
                return True
            stretch = self._stretches[arrival.source.partition]
            # If retention has eaten into the stretch, a later scrape cannot be ruled out.
            whole = arrival.request.known >= stretch.start
            return whole and stretch.newest.get(arrival.key, 0) <= arrival.source.offset

        return list(filter(stands, arrivals))

    def tidy(self, idle_seconds: float = KEEP_SECONDS) -> None:
        now = time.monotonic()
        for partition in [
            p for p, stretch in self._stretches.items() if now - stretch.used_at >= idle_seconds
        ]:
            self._stretches.pop(partition).reader.close()

    def close(self) -> None:
        self.tidy(idle_seconds=0)

    def _cover(self, partition: int, start: int, end: int) -> None:
        stretch = self._stretches.get(partition)
        if stretch is None or not stretch.start <= start <= stretch.reader.position:
            if stretch:
                stretch.reader.close()
            stretch = self._stretches[partition] = _Stretch(self.cluster, partition, start)
        stretch.extend_to(end)
