"""Having a listing's event corrected now, without waiting for its next scrape."""

from collections.abc import Iterable

from matching.verdicts import ListingKey
from workers.kafka.cluster import Cluster
from workers.requests.sending import Requester
from workers.verdicts.events import newest_events


def correct(cluster: Cluster, keys: Iterable[ListingKey]) -> int:
    """Call it once the verdicts are stored. Returns how many of the listings have an event to correct."""
    requester = Requester(cluster)
    return requester.repeat(newest_events(cluster, requester.ends, keys).values())
