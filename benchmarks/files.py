"""`shelfmatch match` from CSV to JSON Lines on one core: its rate, and whether its memory grows."""

import csv
import os
import sys
import tempfile
from itertools import chain, islice
from pathlib import Path

from benchmarks.listings import distinct_listings, tidy_message
from benchmarks.rig import SHELFMATCH, Process
from benchmarks.sets import read_split, set_folder
from benchmarks.timing import print_table

ROWS = (100_000, 1_000_000)


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        _match(Path(folder), 10)  # It compiles, if that is still to do.
        print_table(
            "`shelfmatch match` on PriceRunner listings, CSV to JSON Lines, from its start to its end.",
            ("Rows", "Time", "Listings a second", "Peak memory"),
            (_match(Path(folder), rows) for rows in ROWS),
        )


def _match(folder: Path, rows: int) -> list[str]:
    listings, events = folder / "listings.csv", folder / "events.jsonl"
    messages = map(tidy_message, islice(distinct_listings(read_split("pricerunner", "test")), rows))
    first = next(messages)
    with listings.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(chain([first.keys(), first.values()], map(dict.values, messages)))

    catalog = set_folder("pricerunner") / "catalog.csv"
    command = [*SHELFMATCH, "match", str(listings), f"--catalog={catalog}", f"--output={events}"]
    seconds, peak = Process(command, max(os.sched_getaffinity(0)), {}).finish()
    with events.open("rb") as lines:
        if (written := sum(1 for _ in lines)) != rows:
            sys.exit(f"error: {rows:,} listings gave {written:,} events")
    return [f"{rows:,}", f"{seconds:.1f} s", f"{rows / seconds:,.0f}", f"{peak:,.0f} MB"]
