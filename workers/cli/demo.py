"""`shelfmatch demo`."""

import logging
from importlib.util import find_spec

from workers.terminal import progress_bar, say


def demo() -> None:
    """Run the whole pipeline on a sample, with no server installed."""
    from matching import ShelfmatchError

    if find_spec("fakeredis") is None:
        raise ShelfmatchError("the demo needs shelfmatch's `demo` extra; run `pip install fakeredis`")

    from matching.files import ReadOptions, read_catalog, read_listings
    from workers.demo import SAMPLE
    from workers.demo.pipeline import run_pipeline
    from workers.demo.report import show

    catalog = read_catalog(SAMPLE / "catalog.csv", ReadOptions())
    listings = list(read_listings(SAMPLE / "listings.jsonl", ReadOptions()))
    broken = (SAMPLE / "broken.txt").read_bytes().splitlines()

    # The worker would warn that it waits for its catalog while the matcher compiles, which says so itself.
    logging.getLogger("workers").setLevel(logging.ERROR)
    say(f"Sending {len(listings) + len(broken)} messages to a worker that holds {len(catalog)} products.")
    with progress_bar("Matching"):
        events, dead_letters = run_pipeline(catalog, listings, broken)
    order = [listing.id for listing in listings]
    show(catalog, sorted(events, key=lambda event: order.index(event.listing_id)), dead_letters)
