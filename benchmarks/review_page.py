"""How fast the review page answers with a full queue, and how soon a verdict corrects its event."""

import sys
from contextlib import closing
from itertools import cycle, islice

import msgspec
import numpy as np
from confluent_kafka import TopicPartition

from benchmarks.listings import SELLERS
from benchmarks.reviewer import Reviewer
from benchmarks.rig import PARTITIONS, PATIENCE_SECONDS, SHELFMATCH, WORKER, start_rig
from benchmarks.sets import read_split
from benchmarks.timing import print_table
from deploy.stack import free_port
from matching import LabelledSet, Matcher
from matching.messages import event_key
from workers.kafka.cluster import Cluster
from workers.kafka.writer import Writer

QUEUED = 100_000
ROUNDS = 100


def run() -> None:
    test, port = read_split("pricerunner", "test"), free_port()
    command = (*SHELFMATCH, "review", f"--port={port}", "--audit-size=0")
    reviewer = Reviewer(port)
    with start_rig() as rig:
        cluster = rig.installation(test.catalog)
        _publish_doubtful(cluster, test)
        with rig.running(WORKER, cluster), rig.running(command, cluster) as page:
            reviewer.wait_for(f'id="queued">{QUEUED:,}<', page)
            for number in range(ROUNDS):
                _review_one(
                    reviewer, cluster, test.catalog.products[number * 37].title, f"shop-{number % SELLERS}"
                )
    print_table(
        f"The review page with {QUEUED:,} listings queued, on one core with the worker, {ROUNDS} times each.",
        ("Step", "Median", "p95", "Slowest"),
        (
            [what, *(f"{value:,.0f} ms" for value in 1000 * np.percentile(seconds, [50, 95, 100]))]
            for what, seconds in reviewer.seconds.items()
        ),
    )


def _publish_doubtful(cluster: Cluster, test: LabelledSet) -> None:
    listings = [label.listing for label in test.labels]
    answers = zip(listings, Matcher(test.catalog).match(listings), strict=True)
    doubtful = [
        msgspec.json.decode(listing.received) for listing, match in answers if match.status == "review"
    ]
    writer = Writer(cluster, cluster.topics.listings)
    for number, fields in enumerate(islice(cycle(doubtful), QUEUED)):
        names = {"seller": f"shop-{number % SELLERS}", "id": str(number)}
        writer.send(event_key(*names.values()), msgspec.json.encode(fields | names))
    writer.flush()


def _review_one(reviewer: Reviewer, cluster: Cluster, title: str, seller: str) -> None:
    with reviewer.timing("Filtered, to the end of the queue"):
        reviewer.get(seller=seller, category="none such")
    with reviewer.timing("The next listing"):
        form = reviewer.next_form()
    with reviewer.timing("A search"):
        reviewer.get(listing=form["listing"], q=" ".join(title.split()[:2]))

    topic = cluster.topics.matches
    with closing(cluster.consumer({"group.id": "review", "fetch.wait.max.ms": 10})) as reader:
        reader.assign([TopicPartition(topic, *end) for end in cluster.ends(topic, range(PARTITIONS)).items()])
        with reviewer.timing("From the key to the corrected event"):
            with reviewer.timing("Saving a verdict, and the next listing"):
                reviewer.post(form | {"action": "none"})
            event = reader.poll(PATIENCE_SECONDS)
    if event is None or b'"reason":"verdict"' not in (event.value() or b""):
        sys.exit("error: a verdict gave no corrected event")
