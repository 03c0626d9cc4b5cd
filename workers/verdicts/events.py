"""Finding the current event of particular listings in `matches`."""

from collections import defaultdict
from collections.abc import Iterable

from confluent_kafka import murmur2

from matching import Listing
from matching.messages import Event, decode_event, decode_listing, event_key
from matching.verdicts import ListingKey
from workers.kafka.cluster import Cluster
from workers.kafka.reader import SETTLE_SECONDS, PartitionReader, settled_ends

FIRST_STRETCH = 20_000


def listing_of(event: Event) -> Listing:
    return decode_listing(bytes(event.listing))


def newest_events(
    cluster: Cluster, ends: dict[int, int], keys: Iterable[ListingKey]
) -> dict[ListingKey, Event]:
    """The newest event of each listing before `ends`, unless it has none or is withdrawn."""
    wanted: defaultdict[int, dict[bytes, ListingKey]] = defaultdict(dict)
    for key in keys:
        wanted[murmur2(event_key(*key), len(ends))][event_key(*key)] = key

    events = {}
    for partition, missing in wanted.items():
        # Most listings were scraped lately, so read backwards, in ever longer stretches.
        end, length = ends[partition], FIRST_STRETCH
        first = cluster.starts(cluster.topics.matches, [partition])[partition]
        while missing and end > first:
            start = max(first, end - length)
            with PartitionReader(cluster, cluster.topics.matches, partition, start) as reader:
                found = {
                    m.key(): m.value() for chunk in reader.read_to(end) for m in chunk if m.key() in missing
                }
            for encoded_key, value in found.items():
                key = missing.pop(encoded_key or b"")
                if value and (event := decode_event(value)).reason != "withdrawn":
                    events[key] = event
            end, length = start, 4 * length
    return events


def current_listings(cluster: Cluster, keys: Iterable[ListingKey]) -> dict[ListingKey, Listing]:
    ends = settled_ends(cluster, cluster.topics.matches, SETTLE_SECONDS)
    return {key: listing_of(event) for key, event in newest_events(cluster, ends, keys).items()}
