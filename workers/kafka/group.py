"""Looking at a consumer group's offsets without joining it."""

import threading
import time
from collections.abc import Iterable

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition

from workers.kafka.errors import error_of

# A broker that has just started says one of these for a moment.
COORDINATOR_MOVING = {
    KafkaError.COORDINATOR_LOAD_IN_PROGRESS,
    KafkaError.COORDINATOR_NOT_AVAILABLE,
    KafkaError.NOT_COORDINATOR,
}


def committed_offsets(
    consumer: Consumer, topic: str, partitions: Iterable[int], seconds: float
) -> dict[int, int]:
    """The offsets of the consumer's group, negative where it has none. Raises KafkaException."""
    asked = [TopicPartition(topic, partition) for partition in partitions]
    deadline = time.monotonic() + seconds
    while True:
        try:
            places = consumer.committed(asked, timeout=seconds) if asked else []
            for place in places:
                if place.error:
                    raise KafkaException(place.error)
            return {place.partition: place.offset for place in places}
        except KafkaException as exception:
            if error_of(exception).code() not in COORDINATOR_MOVING or time.monotonic() > deadline:
                raise
            time.sleep(0.1)


class GroupObserver:
    """Threads may share it.

    The admin client has a call for this, but it can abort the process when the broker restarts meanwhile.
    """

    def __init__(self, consumer: Consumer) -> None:
        self._consumer = consumer
        self._lock = threading.Lock()

    def committed(self, topic: str, partitions: Iterable[int], seconds: float) -> dict[int, int]:
        with self._lock:
            self._consumer.consume(10_000, 0)  # It has no records, but its error events would pile up.
            return committed_offsets(self._consumer, topic, partitions, seconds)
