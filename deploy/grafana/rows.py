"""What the dashboard shows, row by row."""

from deploy.grafana.panels import above, below, chart, distribution, number

PER_SECOND = "suffix:/s"
SHARE = "percentunit"
WORKER = "{{instance}} {{process}}"


def rate(series: str, by: str = "", window: str = "$__rate_interval") -> str:
    return f"sum{f' by ({by}) ' if by else ''}(rate(shelfmatch_{series}[{window}]))"


def quantile(share: float, histogram: str, window: str = "$__rate_interval") -> str:
    return f"histogram_quantile({share}, {rate(f'{histogram}_bucket', 'le', window)})"


def match_rate(counter: str, by: str = "", window: str = "$__rate_interval") -> str:
    matched = counter + '{status="matched"}'
    return f"{rate(matched, by, window)} / ({rate(counter, by, window)} > 0)"


ANSWERED = rate("listings_total")
# During a rebalance, two workers may both report a partition.
LAG = "max by (partition) (shelfmatch_lag_messages)"
# A seller's series is lost when the workers restart, and that must not hide its silence.
LAST_SEEN = "max by (seller) (max_over_time(seller:shelfmatch_last_seen_timestamp_seconds:max[3d]))"

HEALTH = [
    number(
        "Throughput",
        "Listings answered each second, over the last minute.",
        rate("listings_total", window="1m"),
        PER_SECOND,
    ),
    number(
        "Lag",
        "Messages waiting in Kafka. High is fine while it falls.",
        f"sum({LAG})",
        "short",
        above(10_000, 1_000_000),
    ),
    number(
        "Latency",
        "99% of listings in the last five minutes were answered within this time of reaching Kafka.",
        quantile(0.99, "latency_seconds", "5m"),
        "s",
        above(5, 300),
    ),
    number(
        "Match rate",
        "The share of listings `matched` in the last 15 minutes. What is usual depends on your trade.",
        match_rate("listings_total", window="15m"),
        SHARE,
        below(0.1, 0.01),
    ),
    number(
        "Workers ready",
        "Workers that hold the current catalog.",
        "sum(shelfmatch_ready) or vector(0)",
        "none",
        [(None, "red"), (1, "green")],
    ),
    number(
        "Alerts",
        "Alerts that are firing. The last chart of Workers names them.",
        'count(ALERTS{alertname=~"Shelfmatch.*", alertstate="firing"}) or vector(0)',
        "none",
        [(None, "green"), (1, "red")],
    ),
    chart(
        "Throughput by status",
        "Answers committed each second.",
        {"{{status}}": rate("listings_total", "status")},
        PER_SECOND,
        stacked=True,
    ),
    chart(
        "Lag by partition",
        "One partition growing alone means a stuck worker, or keys that crowd together.",
        {"{{partition}}": LAG},
        "short",
        stacked=True,
    ),
    chart(
        "Latency",
        "From a message's Kafka time to the commit of its answer. It includes the wait in a backlog.",
        {"median": quantile(0.5, "latency_seconds"), "99%": quantile(0.99, "latency_seconds")},
        "s",
    ),
]

QUALITY = [
    chart(
        "Answers by reason",
        "Why listings got their status. A rise in `price_gap` often means a scraper reads the wrong price.",
        {"{{status}}: {{reason}}": f"{rate('listings_total', 'status, reason')} > 0"},
        PER_SECOND,
    ),
    distribution(
        "Confidence",
        "The best candidate's score. Most belong near 0 or 1; a growing middle calls for training.",
        rate("confidence_bucket", "le"),
        PER_SECOND,
    ),
    chart(
        "Searched outside their category",
        "Listings with no category, an unknown one, or nothing convincing in it. They take longer.",
        {"share": f"{rate('block_fallbacks_total')} / ({ANSWERED} > 0)"},
        SHARE,
    ),
    chart(
        "Dead letters",
        "Messages that are not usable listings. `shelfmatch dlq` shows examples.",
        {"{{reason}}": rate("dead_letters_total", "reason")},
        PER_SECOND,
        stacked=True,
    ),
    chart(
        "Scraper mistakes",
        "Optional fields that could not be read, and wrong keys. These listings are still answered.",
        {
            "{{field}}": f"{rate('unreadable_fields_total', 'field')} > 0",
            "wrong key": rate("miskeyed_listings_total"),
        },
        PER_SECOND,
    ),
    chart(
        "Audited precision",
        "The share of random matches that people found right in the last 30 days, within its 95% interval. "
        "The interval narrows as more are checked on the review page.",
        {"{{bound}}": "max by (bound) (shelfmatch_audit_precision)"},
        SHARE,
        below(0.95, 0.9),
    ),
]

SELLERS = [
    chart(
        "Busiest sellers",
        "Listings answered each second. Sellers past the cap are `(other)`.",
        {"{{seller}}": f"topk(15, {rate('seller_listings_total', 'seller')})"},
        PER_SECOND,
    ),
    chart(
        "Lowest match rates",
        "Over 15 minutes. A sudden fall usually means that the shop changed its pages.",
        {"{{seller}}": f"bottomk(15, {match_rate('seller_listings_total', 'seller', '15m')})"},
        SHARE,
    ),
    chart(
        "Longest silences",
        "Time since a seller's last listing. A line that never drops is a scraper that stopped.",
        {"{{seller}}": f"topk(15, time() - {LAST_SEEN})"},
        "s",
        above(2 * 3600, 26 * 3600),
    ),
]

CATALOG = [
    number(
        "Products",
        "In the catalog that the workers hold.",
        "max(shelfmatch_catalog_products)",
        "locale",
        [(None, "red"), (1, "green")],
    ),
    number(
        "Categories", "In the catalog that the workers hold.", "max(shelfmatch_catalog_categories)", "locale"
    ),
    number(
        "Catalog age",
        "Time since the catalog last changed.",
        "time() - max(shelfmatch_catalog_changed_timestamp_seconds > 0)",
        "s",
    ),
    number(
        "Unreadable products",
        "Left out of the catalog because their newest record is unusable.",
        "max(shelfmatch_catalog_unreadable_products)",
        "none",
        above(1, 100),
    ),
    number("Verdicts", "Listings that a person has decided.", "max(shelfmatch_verdicts)", "locale"),
    number(
        "Unreadable verdicts",
        "Decisions that are ignored because their newest record is unusable.",
        "max(shelfmatch_verdicts_unreadable)",
        "none",
        above(1, 100),
    ),
    chart(
        "Catalog version",
        "The two lines part while a change is going live, and should meet within seconds.",
        {"newest held": "max(shelfmatch_catalog_version)", "oldest held": "min(shelfmatch_catalog_version)"},
        "none",
    ),
    chart(
        "Cache activity",
        "A load follows each catalog change. A rebuild means that Redis had lost its copy.",
        {
            "loads": rate("cache_load_seconds_count"),
            "rebuilds": rate("cache_rebuilds_total"),
            "Redis errors": rate("redis_errors_total"),
        },
        PER_SECOND,
    ),
    chart(
        "Cache load time",
        "Reading a version from Redis and indexing it. Past --max-staleness, workers pause.",
        {"mean": f"{rate('cache_load_seconds_sum')} / {rate('cache_load_seconds_count')}"},
        "s",
        above(30, 60),
    ),
]

WORKERS = [
    chart(
        "Time in each stage",
        "The share of the average worker's time. `consume` includes waiting for a batch to fill.",
        {"{{stage}}": "avg by (stage) (rate(shelfmatch_stage_seconds_sum[$__rate_interval]))"},
        SHARE,
        stacked=True,
    ),
    chart(
        "Batch size",
        "Messages in a transaction. It reaches --batch-size when the workers are behind.",
        {"mean": f"{rate('batch_size_sum')} / {rate('batch_size_count')}"},
        "short",
    ),
    chart(
        "Time since the last loop",
        "Up to one scrape interval is normal. The lag of a stuck worker's partitions may be out of date.",
        {WORKER: "time() - (shelfmatch_last_loop_timestamp_seconds > 0)"},
        "s",
        above(30, 60),
    ),
    chart(
        "CPU",
        "A worker that stays near a whole core cannot go faster: add workers.",
        {WORKER: 'rate(process_cpu_seconds_total{job="shelfmatch"}[$__rate_interval])'},
        SHARE,
        above(0.8, 0.95),
    ),
    chart(
        "Memory",
        "It rises for a moment at a catalog change, while two indexes exist.",
        {WORKER: 'process_resident_memory_bytes{job="shelfmatch"}'},
        "bytes",
    ),
    chart(
        "Aborts and rebalances",
        "Both are routine while workers start and stop. Neither loses or repeats an answer.",
        {"aborts": rate("transaction_aborts_total"), "rebalances": rate("rebalances_total")},
        PER_SECOND,
    ),
    chart(
        "Workers by model",
        "The hash of the model and rules. There are two only during a rollout.",
        {"{{version}}": "sum by (version) (shelfmatch_model_info)"},
        "none",
        stacked=True,
    ),
    chart(
        "Firing alerts",
        "docs/runbook.md has an entry for each.",
        {"{{alertname}}": 'count by (alertname) (ALERTS{alertname=~"Shelfmatch.*", alertstate="firing"})'},
        "none",
        stacked=True,
    ),
]

ROWS = {
    "Health": HEALTH,
    "Quality": QUALITY,
    "Sellers": SELLERS,
    "Catalog and cache": CATALOG,
    "Workers": WORKERS,
}
