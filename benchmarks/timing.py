"""Timing a matcher, and printing figures."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from statistics import median

from matching import Listing, Match

BATCH = 5000
ROUNDS = 5


def matching_rate(match: Callable[[Sequence[Listing]], list[Match]], listings: Iterator[Listing]) -> float:
    """Listings for each second of CPU time: the median over batches that the matcher has not seen."""
    match(list(islice(listings, 100)))  # Whatever happens only once.
    rates = []
    for _ in range(ROUNDS):
        batch = list(islice(listings, BATCH))
        started = time.process_time()
        match(batch)
        rates.append(len(batch) / (time.process_time() - started))
    return median(rates)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, each row as soon as it is measured."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
