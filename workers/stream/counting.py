"""Counting a committed batch. Each metric is touched once for the batch, not once for each message."""

import time
from collections import Counter

import numpy as np

from matching.messages import WITHDRAWN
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
    is_scrape = [arrival.request is None for arrival in answers.arrivals]
    scrapes = answers if all(is_scrape) else answers.where(is_scrape)
    superseded = len(batch.messages) - len(answers.arrivals) - len(answers.refused)
    metrics.requests.labels("answered").inc(len(answers.arrivals) - len(scrapes.arrivals))
    metrics.requests.labels("superseded").inc(superseded)
    _count_scrapes(metrics, scrapes, now)


def _count_scrapes(metrics: Metrics, scrapes: Answers, now: float) -> None:
    outcomes, confidences = [], []
    unreadable: list[str] = []
    miskeyed = left_their_block = 0
    for arrival, match in zip(scrapes.arrivals, scrapes.matches, strict=True):
        if arrival.key != arrival.message.key():
            miskeyed += 1
        if match is not WITHDRAWN:
            outcomes.append((arrival.listing.seller, match.status, match.reason))
            confidences.append(match.confidence)
            unreadable += arrival.listing.unreadable
            if match.left_block:
                left_their_block += 1

    metrics.listings.labels(WITHDRAWN.status, WITHDRAWN.reason).inc(len(scrapes.matches) - len(outcomes))
    metrics.miskeyed.inc(miskeyed)
    metrics.left_block.inc(left_their_block)
    metrics.confidence.observe_all(confidences)
    for name, count in Counter(unreadable).items():
        metrics.unreadable_fields.labels(name).inc(count)

    by_reason: Counter[tuple[str, str]] = Counter()
    by_seller: Counter[tuple[str, str]] = Counter()
    for (seller, status, reason), count in Counter(outcomes).items():
        by_reason[status, reason] += count
        by_seller[metrics.seller_label(seller), status] += count
    for labels, count in by_reason.items():
        metrics.listings.labels(*labels).inc(count)
    for labels, count in by_seller.items():
        metrics.seller_listings.labels(*labels).inc(count)
    for seller in {seller for seller, _ in by_seller}:
        metrics.seller_last_seen.labels(seller).set(now)
