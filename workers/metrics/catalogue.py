"""Every metric of a worker. Labels come from closed sets, except `seller`, which is capped."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import get_args

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

from matching import Reason, Status
from matching.messages import LISTING_FIELDS, Refusal
from workers.metrics.histogram import BatchHistogram

PREFIX = "shelfmatch_"
STAGES = ("consume", "decode", "match", "encode", "commit")
TABLES = ("catalog", "verdicts")
OTHER_SELLERS = "(other)"
MAX_SELLER_LABEL = 100

STAGE_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
LATENCY_SECONDS = (0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, 1800, 7200)
LOAD_SECONDS = (0.05, 0.25, 1, 2.5, 5, 10, 20, 30, 60, 120)
BATCH_SIZES = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
CONFIDENCES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1)


class Metrics:
    """One worker's metrics, in a registry of their own. Outcomes are counted after their commit."""

    def __init__(self, max_sellers: int = 200) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]  # They would double each counter's series.
        self.registry = CollectorRegistry()
        self._max_sellers = max_sellers
        self._sellers: set[str] = set()
        ProcessCollector(registry=self.registry)
        counter, gauge, histogram = self._counter, self._gauge, self._histogram

        # What happened to the scrapers' messages
        self.listings = counter(
            "listings_total", "Listings answered.", status=get_args(Status), reason=get_args(Reason)
        )
        self.dead_letters = counter("dead_letters_total", "Messages set aside.", reason=get_args(Refusal))
        self.unreadable_fields = counter(
            "unreadable_fields_total", "Optional fields that counted as absent.", field=LISTING_FIELDS[1:]
        )
        self.miskeyed = counter("miskeyed_listings_total", "Listings whose Kafka key was not their event's.")
        self.left_block = counter("block_fallbacks_total", "Listings searched for outside their category.")
        self.confidence = BatchHistogram(
            PREFIX + "confidence", "The best candidate's score.", buckets=CONFIDENCES, registry=self.registry
        )
        self.requests = counter(
            "requests_total", "Requests to answer a listing again.", outcome=("answered", "superseded")
        )

        # Sellers
        self.seller_listings = counter(
            "seller_listings_total", "Listings answered, for each seller.", seller=(), status=()
        )
        self.seller_last_seen = gauge(
            "seller_last_seen_timestamp_seconds", "When a seller's listing was last answered.", "seller"
        )

        # Speed
        self.lag = gauge(
            "lag_messages", "Messages waiting in a partition that this worker owns.", "partition"
        )
        self.latency = BatchHistogram(
            PREFIX + "latency_seconds",
            "From a message's Kafka time to the commit of its answer.",
            buckets=LATENCY_SECONDS,
            registry=self.registry,
        )
        self.stage_seconds = histogram(
            "stage_seconds", "A batch's time in a stage.", STAGE_SECONDS, stage=STAGES
        )
        self.batch_size = histogram("batch_size", "Messages in a committed batch.", BATCH_SIZES)

        # The worker
        self.ready = gauge("ready", "1 while the worker can answer, as /readyz says.")
        self.last_loop = gauge("last_loop_timestamp_seconds", "When the loop last turned, busy or not.")
        self.aborts = counter("transaction_aborts_total", "Transactions that failed, and were done again.")
        self.rebalances = counter("rebalances_total", "Times that this worker gained or lost partitions.")
        self.model = gauge("model_info", "1, labelled with the `model` that events carry.", "version")

        # Verdicts
        self.verdicts = gauge("verdicts", "Listings with a verdict, in the copy held.")
        self.verdicts_unreadable = gauge(
            "verdicts_unreadable", "Verdicts left out because their newest record is unusable."
        )
        self.audit_checked = gauge("audit_checked", "Random matches that people checked in the last 30 days.")
        self.audit_precision = gauge(
            "audit_precision", "The share of those that were right, and its 95% interval.", "bound"
        )

        # The catalog and its cache
        self.catalog_version = gauge("catalog_version", "The offset of `catalog` that this worker holds.")
        self.catalog_products = gauge("catalog_products", "Products in the catalog held; 0 without one.")
        self.catalog_categories = gauge("catalog_categories", "Categories in the catalog held.")
        self.catalog_unreadable = gauge(
            "catalog_unreadable_products", "Products left out because their newest record is unusable."
        )
        self.catalog_changed = gauge(
            "catalog_changed_timestamp_seconds", "The Kafka time of the newest change in the catalog held."
        )
        self.bad_records = counter(
            "cache_bad_records_total", "Unusable records met in copying.", table=TABLES
        )
        self.cache_rebuilds = counter(
            "cache_rebuilds_total", "Copies into Redis from the start.", table=TABLES
        )
        self.cache_loads = histogram(
            "cache_load_seconds", "Reading a version from Redis and indexing it.", LOAD_SECONDS, table=TABLES
        )
        self.cache_blocks_read = counter("cache_blocks_read_total", "Blocks read from Redis.", table=TABLES)
        self.redis_errors = counter("redis_errors_total", "Redis calls that failed.")

    def count_cache_load(self, table: str, blocks: int, seconds: float) -> None:
        self.cache_loads.labels(table).observe(seconds)
        self.cache_blocks_read.labels(table).inc(blocks)

    def seller_label(self, seller: str) -> str:
        """The first sellers seen keep their names. Sellers are outside input, and series cost memory."""
        label = seller[:MAX_SELLER_LABEL]
        if label not in self._sellers:
            if len(self._sellers) >= self._max_sellers:
                return OTHER_SELLERS
            self._sellers.add(label)
            for status in get_args(Status):
                self.seller_listings.labels(label, status)
        return label

    def _counter(self, name: str, help: str, **labels: Iterable[str]) -> Counter:
        counter = Counter(PREFIX + name, help, list(labels), registry=self.registry)
        _start_at_zero(counter, labels)
        return counter

    def _gauge(self, name: str, help: str, *labels: str) -> Gauge:
        return Gauge(PREFIX + name, help, labels, registry=self.registry)

    def _histogram(
        self, name: str, help: str, buckets: tuple[float, ...], **labels: Iterable[str]
    ) -> Histogram:
        histogram = Histogram(PREFIX + name, help, list(labels), buckets=buckets, registry=self.registry)
        _start_at_zero(histogram, labels)
        return histogram


def _start_at_zero(metric: Counter | Histogram, labels: Mapping[str, Iterable[str]]) -> None:
    """A series that appears with its first count shows no increase, so an alert would miss it."""
    if labels:
        for values in product(*labels.values()):
            metric.labels(*values)
