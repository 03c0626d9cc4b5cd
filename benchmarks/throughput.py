"""One worker on one core draining a backlog from real Kafka, with transactions on."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import msgspec

from benchmarks.listings import distinct_listings, messy_message, read_split, tidy_message
from benchmarks.peers import Textbook
from benchmarks.rig import PARTITIONS, PASS_THROUGH, WORKER, Rig, check_running, on_cores, start_rig
from benchmarks.timing import matching_rate, print_table
from matching import LabelledSet, Listing
from matching.messages import event_key
from workers.kafka.cluster import Cluster
from workers.kafka.reader import read_partition, settled_ends
from workers.kafka.writer import Writer

LOOK_EVERY_SECONDS = 0.02
Message = Callable[[Listing], dict[str, object]]
DRAINS: dict[str, tuple[Sequence[str], Message]] = {
    "Pass-through worker: decode, encode, commit": (PASS_THROUGH, tidy_message),
    "shelfmatch worker": (WORKER, tidy_message),
    "shelfmatch worker: text prices, barcodes, non-ASCII titles, no categories": (WORKER, messy_message),
}


def run(count: int) -> None:
    with start_rig() as rig:
        print_table(
            f"Draining {count:,} PriceRunner listings on one core, timed from the first commit to the last.",
            ("What", "Listings a second", "Times Textbook"),
            _measure(rig, count),
        )


def _measure(rig: Rig, count: int) -> Iterator[list[str]]:
    test = read_split("pricerunner", "test")
    with on_cores({rig.worker_core}):
        textbook = matching_rate(Textbook(read_split("pricerunner", "train")).match, distinct_listings(test))
    yield ["Textbook, matching only", f"{textbook:,.0f}", "1.0"]
    for name, (command, message) in DRAINS.items():
        cluster = rig.installation(test.catalog)
        _publish(cluster, test, message, count)
        rate = _drain(rig, cluster, command, count)
        _check_answered_once(cluster, count)
        yield [name, f"{rate:,.0f}", f"{rate / textbook:.1f}"]


def _publish(cluster: Cluster, test: LabelledSet, message: Message, count: int) -> None:
    writer = Writer(cluster, cluster.topics.listings)
    for listing in islice(distinct_listings(test), count):
        writer.send(event_key(listing.seller, listing.id), msgspec.json.encode(message(listing)))
    writer.flush()


def _drain(rig: Rig, cluster: Cluster, command: Sequence[str], count: int) -> float:
    with rig.running(command, cluster) as worker:

        def wait_for(wanted: int) -> tuple[int, float]:
            while (answered := sum(cluster.answered(range(PARTITIONS)).values())) < wanted:
                check_running(worker)
                time.sleep(LOOK_EVERY_SECONDS)
            return answered, time.perf_counter()

        first, started = wait_for(1)
        if first == count:
            sys.exit("error: that was one batch, which is too few listings to time")
        _, finished = wait_for(count)
    return (count - first) / (finished - started)


def _check_answered_once(cluster: Cluster, count: int) -> None:
    topic = cluster.topics.matches
    ends = settled_ends(cluster, topic, seconds=30)
    keys = [message.key() for end in ends.items() for message in read_partition(cluster, topic, *end)]
    if not len(keys) == len(set(keys)) == count:
        sys.exit(f"error: {count:,} listings gave {len(keys):,} events, for {len(set(keys)):,} keys")
