"""Runs a worker in this process, over librdkafka's mock broker and fakeredis."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import NamedTuple

from confluent_kafka import OFFSET_BEGINNING, Producer, TopicPartition
from fakeredis import FakeRedis

from matching import Catalog, Listing, ShelfmatchError
from matching.messages import Event, decode_event, encode_product, event_key
from workers.kafka.cluster import REQUEST_SECONDS, Cluster
from workers.kafka.properties import VARIABLE_PREFIX
from workers.kafka.writer import Writer
from workers.settings import Settings, WorkerSettings
from workers.stream.dead_letters import DeadLetter, decode_dead_letter
from workers.stream.worker import Worker

# Long enough for a slow machine to compile the matcher.
PATIENCE_SECONDS = 600


class Published(NamedTuple):
    events: list[Event]
    dead_letters: list[DeadLetter]


def run_pipeline(catalog: Catalog, listings: Sequence[Listing], broken: Sequence[bytes]) -> Published:
    """Sends everything through a worker, and returns what it published."""
    with _embedded_broker() as settings:
        worker = Worker(settings, WorkerSettings(metrics_port=0), redis=FakeRedis())
        cluster = worker.cluster
        _send(cluster, catalog, listings, broken)

        stop = threading.Event()
        events, dead_letters = published = Published([], [])
        deadline = time.monotonic() + PATIENCE_SECONDS
        topics = (cluster.topics.matches, cluster.topics.dead_letters)
        with ThreadPoolExecutor() as threads, closing(cluster.consumer({"group.id": "demo"})) as reader:
            reader.assign(
                [TopicPartition(t, p, OFFSET_BEGINNING) for t in topics for p in cluster.partitions(t)]
            )
            working = threads.submit(worker.run, stop)
            try:
                while len(events) + len(dead_letters) < len(listings) + len(broken) and not working.done():
                    if time.monotonic() > deadline:
                        raise ShelfmatchError(f"the demo's worker is not answering: {worker.readiness()}")
                    for message in reader.consume(100, 0.1):
                        if message.error():
                            continue
                        if message.topic() == cluster.topics.matches:
                            events.append(decode_event(message.value() or b""))
                        else:
                            dead_letters.append(decode_dead_letter(message.value() or b""))
            finally:
                stop.set()
            working.result()
    return published


@contextmanager
def _embedded_broker() -> Iterator[Settings]:
    # These are meant for a real cluster, and could send the sample there.
    for variable in [name for name in os.environ if name.startswith(VARIABLE_PREFIX)]:
        del os.environ[variable]
    host = Producer({"test.mock.num.brokers": 1, "log_level": 0})
    [broker] = host.list_topics(timeout=REQUEST_SECONDS).brokers.values()
    settings = Settings(kafka_bootstrap=f"{broker.host}:{broker.port}")
    for topic in settings.topics:
        host.list_topics(topic, timeout=REQUEST_SECONDS)  # The mock creates a topic when asked about it.
    yield settings


def _send(cluster: Cluster, catalog: Catalog, listings: Sequence[Listing], broken: Sequence[bytes]) -> None:
    products = Writer(cluster, cluster.topics.catalog)
    for product in catalog:
        # The mock gives every topic four partitions, and a catalog has one.
        products.send(product.id.encode(), encode_product(product), partition=0)
    products.flush()

    scraper = Writer(cluster, cluster.topics.listings)
    for listing in listings:
        scraper.send(event_key(listing.seller, listing.id), bytes(listing.received))
    for payload in broken:
        scraper.send(b"broken", payload)
    scraper.flush()
