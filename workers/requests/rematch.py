"""Answering the current listings again, after the catalog or the model has changed."""

from collections.abc import Callable

from workers.kafka.cluster import Cluster
from workers.requests.sending import Requester


def rematch_all(cluster: Cluster, advance: Callable[[int], None] = lambda steps: None) -> int:
    """Sends a request for each listing in `matches` that is not withdrawn, and returns their number."""
    requester = Requester(cluster)
    return requester.repeat((event for _, event in requester.current_events()), advance)


def has_answers(cluster: Cluster) -> bool:
    """Whether `matches` holds anything that a change could have made wrong."""
    topic = cluster.topics.matches
    partitions = cluster.partitions(topic)
    return cluster.written_ends(topic, partitions) != cluster.starts(topic, partitions)
