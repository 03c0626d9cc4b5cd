"""What each topic must be like: creating them, and refusing those that would lose data."""

import time
from collections.abc import Iterable, Iterator, Mapping

from confluent_kafka import KafkaError, KafkaException
from confluent_kafka.admin import ConfigResource, NewTopic, ResourceType

from workers.kafka.cluster import MAX_MESSAGE_BYTES, REQUEST_SECONDS, Cluster
from workers.kafka.errors import KafkaFailure, error_of

HOUR_MS = 3_600_000
DAY_MS = 24 * HOUR_MS
REPLICAS = 3
# A reader that starts from the beginning must reach a tombstone before it expires.
MIN_TOMBSTONE_MS = HOUR_MS


def create_topics(cluster: Cluster, partitions: int, replicas: int | None = None) -> dict[str, bool]:
    """Creates the topics that are missing. Says for each name whether it was new."""
    topics = cluster.topics
    # A broker's own default is one copy, which a single failed disk would lose.
    replicas = replicas or min(REPLICAS, cluster.broker_count)
    # Only closed segments are compacted, so a quiet topic must still close one now and then.
    table = {"cleanup.policy": "compact", "segment.ms": DAY_MS, "delete.retention.ms": 7 * DAY_MS}
    wanted: dict[str, tuple[int, Mapping[str, object]]] = {
        topics.listings: (partitions, {"cleanup.policy": "delete", "retention.ms": 7 * DAY_MS}),
        topics.matches: (partitions, {"cleanup.policy": "compact", "min.compaction.lag.ms": 7 * DAY_MS}),
        topics.dead_letters: (1, {"cleanup.policy": "delete", "retention.ms": 30 * DAY_MS}),
        topics.catalog: (1, table),
        topics.verdicts: (1, table),
    }
    requests = [
        NewTopic(name, count, replicas, config={k: str(v) for k, v in config.items()})
        for name, (count, config) in wanted.items()
    ]
    created = dict.fromkeys(wanted, True)
    for name, answer in cluster.admin.create_topics(requests, request_timeout=3 * REQUEST_SECONDS).items():
        try:
            answer.result()
        except KafkaException as exception:
            error = error_of(exception)
            if error.code() != KafkaError.TOPIC_ALREADY_EXISTS:
                raise KafkaFailure(f"cannot create the topic {name}: {error.str()}") from None
            created[name] = False
    _wait_until_served(cluster, wanted)
    return created


def check_topics(cluster: Cluster, names: Iterable[str]) -> None:
    """Raises KafkaFailure if one of these topics is missing, or has settings that would lose data."""
    for name in names:
        partitions = len(cluster.partitions(name))
        if name != cluster.topics.listings:
            for problem in _problems(cluster, name, partitions):
                raise KafkaFailure(f"the topic {name} {problem}")


def _problems(cluster: Cluster, name: str, partitions: int) -> Iterator[str]:
    with cluster.trying_to(f"read the settings of the topic {name}"):
        resource = ConfigResource(ResourceType.TOPIC, name)
        entries = cluster.admin.describe_configs([resource], request_timeout=REQUEST_SECONDS)[
            resource
        ].result()
    config = {key: entry.value for key, entry in entries.items()}

    if name not in (cluster.topics.catalog, cluster.topics.verdicts):
        if int(config.get("max.message.bytes", MAX_MESSAGE_BYTES)) < MAX_MESSAGE_BYTES:
            yield f"would refuse large records; set its max.message.bytes to {MAX_MESSAGE_BYTES} or more"
        return
    if partitions != 1:
        yield f"has {partitions} partitions, so its records have no one order; create it again with one"
    if (policy := config.get("cleanup.policy")) != "compact":
        yield f"has cleanup.policy={policy}, which deletes records by age; set cleanup.policy=compact"
    if int(config.get("delete.retention.ms", MIN_TOMBSTONE_MS)) < MIN_TOMBSTONE_MS:
        yield f"forgets deletions too soon; set its delete.retention.ms to {MIN_TOMBSTONE_MS} or more"


def _wait_until_served(cluster: Cluster, names: Iterable[str]) -> None:
    """A new topic takes a moment to reach the brokers, and the next command should find it."""
    deadline = time.monotonic() + 2 * REQUEST_SECONDS
    for name in names:
        while True:
            try:
                cluster.ends(name, cluster.partitions(name))
                break
            except KafkaFailure:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)
