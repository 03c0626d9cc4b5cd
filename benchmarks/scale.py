"""One worker on one core with a huge catalog that keeps changing, beside the same with a small one."""

import tempfile
import time
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import astuple, replace
from redis import Redis

from benchmarks.large_catalog import large_catalog
from benchmarks.listings import as_record, distinct_listings, tidy_message
from benchmarks.rig import SHELFMATCH, WORKER, Process, Rig, check_running, start_rig
from benchmarks.sets import read_split
from benchmarks.timing import print_table
from benchmarks.traffic import LOOK_EVERY_SECONDS, Traffic, answered
from matching import Catalog, Label, LabelledSet
from matching.files import write_table
from matching.messages import PRODUCT_FIELDS
from workers.cache.store import Store
from workers.kafka.cluster import Cluster

LISTINGS = 100_000
"""They are sent over and over. The worker keeps no answers, so that saves it nothing."""
BACKLOG = 100_000
EDITS_A_SECOND = 20
STEADY_SECONDS = 6
ASK_WORKER_EVERY_SECONDS = 0.5


class Stretch(NamedTuple):
    rate: float
    longest_gap: float
    slowest_change: float
    """Of the edits that went live, or for longer had not when the stretch ended."""


def run(products: int, seconds: int) -> None:
    """`seconds` of edits should span several rebuilds of the index."""
    small = read_split("pricerunner", "test")
    with start_rig() as rig:
        large = large_catalog(products, LISTINGS)
        for kind, change in ("with", lambda labelled: labelled), ("without", _without_categories):
            base = _measure(rig, change(small), STEADY_SECONDS)
            figures = _measure(rig, change(large), seconds)
            print_table(
                f"One worker, {kind} categories. Edits come at {EDITS_A_SECOND} a second.",
                ("What", f"PriceRunner's {len(small.catalog):,} products", f"{products:,} generated"),
                ([name, base[name], figures[name]] for name in figures),
            )


def _without_categories(labelled: LabelledSet) -> LabelledSet:
    catalog = Catalog(replace(product, category=None) for product in labelled.catalog)
    labels = [Label(replace(label.listing, category=None)) for label in labelled.labels]
    return LabelledSet(labelled.name, catalog, labels)


def _measure(rig: Rig, labelled: LabelledSet, seconds: int) -> dict[str, str]:
    cluster = rig.installation()
    loading = _load(rig, cluster, labelled.catalog)
    redis = Redis.from_url(rig.redis_url)
    store = Store(redis, cluster.settings.namespace, "catalog")
    with rig.running(WORKER, cluster) as worker:
        cold = worker.wait_until_ready()
        records = [
            as_record(tidy_message(listing)) for listing in islice(distinct_listings(labelled), LISTINGS)
        ]
        traffic = Traffic(cluster, labelled.catalog, cycle(records))
        steady = _keep_busy(cluster, worker, traffic, STEADY_SECONDS, edits_a_second=0)
        resting = worker.megabytes()
        redis.config_resetstat()
        editing = _keep_busy(cluster, worker, traffic, seconds, EDITS_A_SECOND)
        moved, peak = redis.info("stats"), worker.megabytes(peak=True)
        while not (head := store.head()) or head.edition.version < cluster.end(cluster.topics.catalog):
            check_running(worker)
            time.sleep(LOOK_EVERY_SECONDS)
    with rig.running(WORKER, cluster) as another:
        warm = another.wait_until_ready()
    _, cached = store.size()
    written, read = (moved[f"total_net_{way}_bytes"] / seconds / 1e6 for way in ("input", "output"))
    return {
        "`catalog load` from CSV": f"{loading:.1f} s",
        "Ready, with the catalog in Redis": f"{warm:.1f} s",
        "Ready, having copied it into an empty Redis": f"{cold:.1f} s",
        "Listings a second, without edits": f"{steady.rate:,.0f}",
        "Listings a second, under edits": f"{editing.rate:,.0f}",
        "Longest time between commits, without edits": f"{steady.longest_gap:.1f} s",
        "Longest time between commits, under edits": f"{editing.longest_gap:.1f} s",
        "Longest time for an edit to go live": f"{editing.slowest_change:.1f} s",
        "Memory of the worker that copies, without edits": f"{resting:,.0f} MB",
        "Its peak": f"{peak:,.0f} MB",
        "Memory in Redis": f"{cached / 1e6:,.1f} MB",
        "Written to Redis and read from it, under edits": f"{written:.2f} and {read:.2f} MB/s",
    }


def _load(rig: Rig, cluster: Cluster, catalog: Catalog) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "catalog.csv")
        write_table(path, PRODUCT_FIELDS, (astuple(product)[: len(PRODUCT_FIELDS)] for product in catalog))
        with rig.running([*SHELFMATCH, "catalog", "load", str(path)], cluster) as load:
            return load.finish()[0]


def _keep_busy(
    cluster: Cluster, worker: Process, traffic: Traffic, seconds: int, edits_a_second: int
) -> Stretch:
    """Keeps a backlog before the worker, and times it from one commit to a later one."""
    commits: list[tuple[float, int]] = []
    so_far, live, slowest, asked_at = answered(cluster), 0, 0.0, 0.0
    while not commits or commits[-1][0] - commits[0][0] < seconds:
        check_running(worker)
        traffic.scrape_up_to(so_far + BACKLOG)
        time.sleep(LOOK_EVERY_SECONDS)
        before, so_far, now = so_far, answered(cluster), time.monotonic()
        if so_far > before:
            commits.append((now, so_far))
        if commits:
            traffic.edit_up_to(int((now - commits[0][0]) * edits_a_second))
        if live < len(traffic.edited_at) and now - asked_at > ASK_WORKER_EVERY_SECONDS:
            version, asked_at = worker.metric("catalog_version"), time.monotonic()
            slowest = max(slowest, asked_at - traffic.edited_at[live])
            live = traffic.edits_in(version)
    traffic.flush()
    (started, first), (ended, last) = commits[0], commits[-1]
    longest_gap = max(later[0] - earlier[0] for earlier, later in pairwise(commits))
    return Stretch((last - first) / (ended - started), longest_gap, slowest)
