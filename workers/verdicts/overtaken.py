"""Correcting a scrape that slipped in between a verdict and its request.

Such a scrape may have been answered just before the worker held the verdict. The request is dropped,
since its price is older, so the scrape itself is answered again in its place.
"""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from workers.kafka.cluster import Cluster
from workers.kafka.reader import PartitionReader, offset_of
from workers.stream.arrivals import Arrival, read_arrivals


def with_overtaking_scrapes(cluster: Cluster, batch: Sequence[Arrival], kept: list[Arrival]) -> list[Arrival]:
    """`kept` is `batch` without its superseded requests. May raise KafkaFailure."""
    answered_now = {arrival.key for arrival in kept}
    dropped: defaultdict[int, list[Arrival]] = defaultdict(list)
    for arrival in batch:
        if arrival.request and arrival.request.needs.get("verdicts") and arrival.key not in answered_now:
            dropped[arrival.source.partition].append(arrival)
    return kept + [scrape for at in dropped for scrape in _newest_scrapes(cluster, at, dropped[at])]


def _newest_scrapes(cluster: Cluster, partition: int, dropped: list[Arrival]) -> list[Arrival]:
    topic = cluster.topics.listings
    oldest_kept = cluster.starts(topic, [partition])[partition]
    start = max(oldest_kept, min(arrival.request.known for arrival in dropped if arrival.request))
    requests = {arrival.key: arrival for arrival in dropped}
    newest = dict(requests)
    with PartitionReader(cluster, topic, partition, start) as reader:
        for chunk in reader.read_to(offset_of(dropped[-1].message)):
            for scrape in read_arrivals(chunk)[0]:
                if scrape.key in newest and scrape.source.offset > newest[scrape.key].source.offset:
                    newest[scrape.key] = scrape
    return [
        replace(scrape, request=requests[key].request, message=requests[key].message)
        for key, scrape in newest.items()
        if scrape is not requests[key] and scrape.listing.title
    ]
