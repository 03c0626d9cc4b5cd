"""Counting a committed batch. Each metric is touched once for the batch, not once for each message."""

import time
from collections import Counter

import numpy as np

from workers.metrics.catalogue import Metrics
from workers.stream.answers import Answers
from workers.stream.inbox import Batch


def count_batch(metrics: Metrics, batch: Batch, answers: Answers) -> None:
    now = time.time()
    metrics.batch_size.observe(len(batch.messages))
    stamps = np.array([message.timestamp()[1] for message in batch.messages], np.float64)
    metrics.latency.observe_all(np.maximum(0, now - stamps[stamps > 0] / 1000))

    for reason, count in Counter(refused.problem.reason for refused in answers.refused).items():
        metrics.dead_letters.labels(reason).inc(count)

    # A rematch says nothing about the scrapers, and must not make a silent seller look alive.
    scrapes = [pair for pair in answers.answered if not pair[0].request]
    metrics.requests.labels("answered").inc(len(answers.answered) - len(scrapes))
    metrics.requests.labels("superseded").inc(
        len(batch.messages) - len(answers.answered) - len(answers.refused)
    )

    outcomes = Counter(
        [
            (arrival.listing.seller, match.status, match.reason, match.left_block, arrival.listing.unreadable)
            for arrival, match in scrapes
            if match
        ]
    )
    metrics.listings.labels("unmatched", "withdrawn").inc(len(scrapes) - outcomes.total())
    metrics.miskeyed.inc(sum([arrival.key != arrival.message.key() for arrival, _ in scrapes]))
    metrics.confidence.observe_all([match.confidence for _, match in scrapes if match])

    by_reason: Counter[tuple[str, str]] = Counter()
    by_seller: Counter[tuple[str, str]] = Counter()
    by_field: Counter[str] = Counter()
    left_their_block = 0
    for (seller, status, why, left_block, unreadable), count in outcomes.items():
        by_reason[status, why] += count
        by_seller[metrics.seller_label(seller), status] += count
        left_their_block += left_block * count
        for name in unreadable:
            by_field[name] += count

    metrics.left_block.inc(left_their_block)
    for labels, count in by_reason.items():
        metrics.listings.labels(*labels).inc(count)
    for labels, count in by_seller.items():
        metrics.seller_listings.labels(*labels).inc(count)
        metrics.seller_last_seen.labels(labels[0]).set(now)
    for name, count in by_field.items():
        metrics.unreadable_fields.labels(name).inc(count)
