"""A worker's memory over a long time, under a steady load and a changing catalog."""

import time
from collections.abc import Iterator
from itertools import cycle

from benchmarks.listings import as_record, distinct_listings, messy_message, tidy_message
from benchmarks.rig import WORKER, Rig, check_running, start_rig
from benchmarks.sets import read_split
from benchmarks.timing import print_table
from benchmarks.traffic import Traffic, answered

LISTINGS_A_SECOND = 1000
EDIT_EVERY_SECONDS = 5
SEND_EVERY_SECONDS = 0.25
ROWS = 10


def run(minutes: float) -> None:
    with start_rig() as rig:
        print_table(
            f"One worker with {LISTINGS_A_SECOND:,} new listings a second, half of them messy, "
            f"and a catalog edit every {EDIT_EVERY_SECONDS} s.",
            ("Minutes", "Listings answered", "Edits live", "Memory", "Peak"),
            _measure(rig, minutes),
        )


def _measure(rig: Rig, minutes: float) -> Iterator[list[str]]:
    test = read_split("pricerunner", "test")
    cluster = rig.installation(test.catalog)
    kinds = zip(cycle([tidy_message, messy_message]), distinct_listings(test))
    traffic = Traffic(cluster, test.catalog, (as_record(message(listing)) for message, listing in kinds))
    with rig.running(WORKER, cluster) as worker:
        worker.wait_until_ready()
        started = time.monotonic()
        for minute in (minutes * row / ROWS for row in range(1, ROWS + 1)):
            while (elapsed := time.monotonic() - started) < 60 * minute:
                check_running(worker)
                traffic.scrape_up_to(int(elapsed * LISTINGS_A_SECOND))
                traffic.edit_up_to(int(elapsed / EDIT_EVERY_SECONDS))
                time.sleep(SEND_EVERY_SECONDS)
            traffic.flush()
            edits = traffic.edits_in(worker.metric("catalog_version"))
            memory = [f"{worker.megabytes(peak=peak):,.0f} MB" for peak in (False, True)]
            yield [f"{minute:g}", f"{answered(cluster):,}", f"{edits:,}", *memory]
