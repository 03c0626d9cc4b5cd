"""Workers draining a backlog from real Kafka, each on one core, with transactions on."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice

from benchmarks.listings import as_record, distinct_listings, messy_message, tidy_message
from benchmarks.peers import Textbook
from benchmarks.rig import PASS_THROUGH, WORKER, Process, Rig, check_running, on_cores, start_rig
from benchmarks.sets import read_split
from benchmarks.timing import matching_rate, print_table
from benchmarks.traffic import LOOK_EVERY_SECONDS, answered
from matching import Listing
from workers.kafka.cluster import Cluster
from workers.kafka.reader import read_partition, settled_ends
from workers.kafka.writer import Writer, produce_all

Message = Callable[[Listing], dict[str, object]]
DRAINS: dict[str, tuple[Sequence[str], int, Message]] = {
    "Pass-through worker: decode, encode, commit": (PASS_THROUGH, 1, tidy_message),
    "shelfmatch worker": (WORKER, 1, tidy_message),
    "shelfmatch worker: text prices, barcodes, non-ASCII titles, no categories": (WORKER, 1, messy_message),
    "Two shelfmatch workers, the second sharing its core with Kafka": (WORKER, 2, tidy_message),
}


def run(count: int) -> None:
    with start_rig() as rig:
        print_table(
            f"Draining {count:,} PriceRunner listings, timed from the first commit to the last.",
            ("What", "Listings a second", "Times Textbook"),
            _measure(rig, count),
        )


def _measure(rig: Rig, count: int) -> Iterator[list[str]]:
    test = read_split("pricerunner", "test")
    with on_cores({rig.worker_core}):
        textbook = matching_rate(Textbook(read_split("pricerunner", "train")).match, distinct_listings(test))
    yield ["Textbook, matching only", f"{textbook:,.0f}", "1.0"]
    listings = list(islice(distinct_listings(test), count))
    for name, (command, copies, message) in DRAINS.items():
        cluster = rig.installation(test.catalog)
        with ExitStack() as running:
            workers = [
                running.enter_context(rig.running(command, cluster, second=n > 0)) for n in range(copies)
            ]
            # In one transaction, so that the whole backlog appears when the workers have their partitions.
            producer = Writer(cluster, cluster.topics.listings, {"transactional.id": "backlog"}).producer
            producer.init_transactions()
            producer.begin_transaction()
            produce_all(producer, cluster.topics.listings, map(as_record, map(message, listings)))
            _wait_until_shared(cluster, workers)
            producer.commit_transaction()
            rate = _drain(cluster, workers, count)
        _check_answered_once(cluster, count)
        yield [name, f"{rate:,.0f}", f"{rate / textbook:.1f}"]


def _wait_until_shared(cluster: Cluster, workers: list[Process]) -> None:
    def owners() -> int:
        [asked] = cluster.admin.describe_consumer_groups([cluster.settings.group]).values()
        return sum(bool(member.assignment.topic_partitions) for member in asked.result().members)

    while owners() < len(workers):
        _pause(workers)


def _drain(cluster: Cluster, workers: list[Process], count: int) -> float:
    def wait_for(wanted: int) -> tuple[int, float]:
        while (so_far := answered(cluster)) < wanted:
            _pause(workers)
        return so_far, time.perf_counter()

    first, started = wait_for(1)
    if first == count:
        sys.exit("error: that was one batch, which is too few listings to time")
    _, finished = wait_for(count)
    return (count - first) / (finished - started)


def _pause(workers: list[Process]) -> None:
    for worker in workers:
        check_running(worker)
    time.sleep(LOOK_EVERY_SECONDS)


def _check_answered_once(cluster: Cluster, count: int) -> None:
    topic = cluster.topics.matches
    ends = settled_ends(cluster, topic, seconds=30)
    keys = [message.key() for end in ends.items() for message in read_partition(cluster, topic, *end)]
    if not len(keys) == len(set(keys)) == count:
        sys.exit(f"error: {count:,} listings gave {len(keys):,} events, for {len(set(keys)):,} keys")
