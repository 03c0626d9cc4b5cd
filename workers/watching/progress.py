"""How far the workers have got, from Kafka's own offsets."""

import time
from typing import NamedTuple

from workers.kafka.cluster import REQUEST_SECONDS, Cluster


class PartitionProgress(NamedTuple):
    partition: int
    waiting: int
    arriving: float
    answering: float
    """Messages a second, like `arriving`."""


class Group(NamedTuple):
    workers: int
    owners: dict[int, str]
    """The host of the worker that owns each partition."""


def measure_progress(cluster: Cluster, seconds: float) -> list[PartitionProgress]:
    """Blocks for that long, to take the rates."""
    topic = cluster.topics.listings
    partitions = cluster.partitions(topic)

    def look() -> tuple[dict[int, int], dict[int, int], float]:
        return cluster.answered(partitions), cluster.ends(topic, partitions), time.monotonic()

    answered_before, ends_before, started = look()
    time.sleep(seconds)
    answered, ends, finished = look()
    return [
        PartitionProgress(
            partition,
            waiting=max(0, ends[partition] - answered[partition]),
            arriving=(ends[partition] - ends_before[partition]) / (finished - started),
            answering=(answered[partition] - answered_before[partition]) / (finished - started),
        )
        for partition in partitions
    ]


def describe_group(cluster: Cluster) -> Group:
    name = cluster.settings.group
    with cluster.trying_to(f"describe the group {name}"):
        members = (
            cluster.admin.describe_consumer_groups([name], request_timeout=REQUEST_SECONDS)[name]
            .result()
            .members
        )
    owners = {
        place.partition: member.host.removeprefix("/")
        for member in members
        for place in member.assignment.topic_partitions
    }
    return Group(len(members), owners)
