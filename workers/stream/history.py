"""Keeping a request from putting an old price on top of a newer one."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from workers.kafka.cluster import Cluster
from workers.kafka.reader import PartitionReader, offset_of
from workers.stream.arrivals import Arrival, read_arrivals

# The requests of one rematch come close together, and share what was re-read for the first.
KEEP_SECONDS = 30


class _Scrape(NamedTuple):
    source: int
    found_at: int
    """Where it can be read. That is later than `source` if a request repeated it."""


_NO_SCRAPE = _Scrape(-1, -1)


class _Stretch:
    """The newest scrape of each key in a stretch of one partition."""

    def __init__(self, cluster: Cluster, partition: int, start: int) -> None:
        self.start = start
        self.reader = PartitionReader(cluster, cluster.topics.listings, partition, start)
        self.newest: dict[bytes, _Scrape] = {}
        self.used_at = time.monotonic()

    def extend_to(self, end: int) -> None:
        for chunk in self.reader.read_to(end):
            # A request counts as the scrape that it repeats: a replayed one may be the newest of its key.
            for arrival in read_arrivals(chunk)[0]:
                if arrival.source.offset > self.newest.get(arrival.key, _NO_SCRAPE).source:
                    self.newest[arrival.key] = _Scrape(arrival.source.offset, offset_of(arrival.message))
        self.used_at = time.monotonic()


class History:
    """Re-reads what came between a request's `known` offset and the request itself."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._stretches: dict[int, _Stretch] = {}

    def brought_up_to_date(self, arrivals: Sequence[Arrival]) -> list[Arrival]:
        """Drops each request whose key has a later scrape or tombstone. May raise KafkaFailure.

        That scrape may have been answered just before the worker held the verdict or the catalog that
        the request is for, so it is answered again instead.
        """
        known: defaultdict[int, list[int]] = defaultdict(list)
        last: dict[int, int] = {}
        for arrival in arrivals:
            if arrival.request:
                known[arrival.source.partition].append(arrival.request.known)
                last[arrival.source.partition] = offset_of(arrival.message)

        oldest_kept = self._cluster.starts(self._cluster.topics.listings, last)
        for partition, end in last.items():
            self._cover(partition, max(min(known[partition]), oldest_kept[partition]), end)

        kept = [arrival for arrival in arrivals if not arrival.request or self._stands(arrival)]
        answered_now = {arrival.key for arrival in kept}
        overtaken: defaultdict[int, dict[int, Arrival]] = defaultdict(dict)
        for arrival in arrivals:
            if arrival.key not in answered_now and (newest := self._newest(arrival)):
                is_earlier = newest.found_at < offset_of(arrival.message)  # Else it is yet to get its turn.
                if is_earlier:
                    overtaken[arrival.source.partition][newest.found_at] = arrival
        return kept + [scrape for at in overtaken for scrape in self._scrapes_for(at, overtaken[at])]

    def _newest(self, arrival: Arrival) -> _Scrape | None:
        """None if retention has eaten into the request's stretch, so that a later scrape may be lost."""
        stretch = self._stretches[arrival.source.partition]
        is_whole = arrival.request and arrival.request.known >= stretch.start
        return stretch.newest.get(arrival.key, _NO_SCRAPE) if is_whole else None

    def _stands(self, request: Arrival) -> bool:
        newest = self._newest(request)
        return newest is not None and newest.source <= request.source.offset

    def _scrapes_for(self, partition: int, requests: dict[int, Arrival]) -> Iterator[Arrival]:
        """The scrapes at those offsets, each in the place of its request. A tombstone needs no correcting."""
        with PartitionReader(
            self._cluster, self._cluster.topics.listings, partition, min(requests)
        ) as reader:
            for offset, request in sorted(requests.items()):
                message = reader.read_at(offset)
                for scrape in read_arrivals([message] if message else [])[0]:
                    if scrape.listing.title:
                        yield replace(scrape, request=request.request, message=request.message)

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
            stretch = self._stretches[partition] = _Stretch(self._cluster, partition, start)
        stretch.extend_to(end)
