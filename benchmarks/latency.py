"""From publishing a listing to reading its event with `read_committed`, at a steady rate."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import islice

import numpy as np
from confluent_kafka import TopicPartition

from benchmarks.listings import as_record, distinct_listings, tidy_message
from benchmarks.rig import PARTITIONS, PATIENCE_SECONDS, WORKER, check_running, start_rig
from benchmarks.sets import read_split
from benchmarks.timing import print_table
from matching import Listing
from workers.kafka.cluster import Cluster
from workers.kafka.writer import Writer

RATES = (100, 5000)
WARM_UP_SECONDS = 3


def run(seconds: int) -> None:
    test = read_split("pricerunner", "test")
    listings = distinct_listings(test)
    with start_rig() as rig:
        cluster = rig.installation(test.catalog)
        with rig.running(WORKER, cluster) as worker:

            def measure(rate: int) -> list[str]:
                delays = _delays(
                    cluster, worker, list(islice(listings, rate * (WARM_UP_SECONDS + seconds))), rate
                )
                milliseconds = 1000 * np.percentile(delays[rate * WARM_UP_SECONDS :], [50, 99, 100])
                return [f"{rate:,}", *(f"{value:,.0f} ms" for value in milliseconds)]

            _delays(cluster, worker, [next(listings)], 1)  # The worker is up once it has answered.
            print_table(
                f"Publish to committed event, for {seconds} s at each rate, with one worker on one core.",
                ("Listings a second", "Median", "p99", "Slowest"),
                map(measure, RATES),
            )


def _delays(
    cluster: Cluster, worker: subprocess.Popen[bytes], listings: Sequence[Listing], rate: int
) -> list[float]:
    """Counted from when each listing was due, so that a stall in sending cannot flatter the result."""
    keys, values = zip(*(as_record(tidy_message(listing)) for listing in listings), strict=True)
    writer = Writer(cluster, cluster.topics.listings, {"linger.ms": 5})  # librdkafka's default
    topic = cluster.topics.matches
    read_at: dict[bytes | None, float] = {}
    with closing(cluster.consumer({"group.id": "latency"})) as reader:
        reader.assign([TopicPartition(topic, *end) for end in cluster.ends(topic, range(PARTITIONS)).items()])
        started, sent = time.perf_counter(), 0
        while len(read_at) < len(keys):
            elapsed = time.perf_counter() - started
            while sent < len(keys) and sent / rate <= elapsed:
                writer.send(keys[sent], values[sent])
                sent += 1
            events = reader.consume(1000, 0.002)
            read_at |= dict.fromkeys(
                (event.key() for event in events if not event.error()), time.perf_counter()
            )
            check_running(worker)
            if elapsed > len(keys) / rate + PATIENCE_SECONDS:
                sys.exit(f"error: only {len(read_at):,} of {len(keys):,} listings were answered")
    return [read_at[key] - started - number / rate for number, key in enumerate(keys)]
