"""Reading the newest records of a topic, and those that follow."""

from collections.abc import Iterator
from contextlib import closing

from confluent_kafka import Message, TopicPartition

from workers.kafka.cluster import Cluster
from workers.kafka.errors import failure
from workers.kafka.reader import PartitionReader


def recent(cluster: Cluster, topic: str, ends: dict[int, int], offsets: int) -> list[Message]:
    """The committed records within that many offsets of each partition's end, oldest first."""
    messages: list[Message] = []
    for partition, oldest in cluster.starts(topic, ends).items():
        start = max(oldest, ends[partition] - offsets)
        if start < ends[partition]:
            with PartitionReader(cluster, topic, partition, start) as reader:
                for chunk in reader.read_to(ends[partition]):
                    messages += chunk
    return sorted(messages, key=lambda message: message.timestamp()[1])


def follow(cluster: Cluster, topic: str, starts: dict[int, int]) -> Iterator[Message]:
    """Committed records as they come, without end."""
    with closing(cluster.consumer({"group.id": cluster.settings.named("reader")})) as consumer:
        consumer.assign([TopicPartition(topic, *start) for start in starts.items()])
        while True:
            for message in consumer.consume(1000, 0.1):
                if error := message.error():
                    raise failure(f"read the topic {topic}", error)
                yield message
