"""A scraper that keeps an installation busy."""

import itertools
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from matching.messages import event_key
from tests.installation import PRODUCTS
from workers.kafka.writer import Writer


@contextmanager
def steady_load(site):
    """Sends some hundreds of listings a second during the block. Yields the growing list of their ids."""
    stop = threading.Event()
    sent = []

    def scrape():
        writer = Writer(site.cluster, site.topics.listings)
        products = itertools.cycle(PRODUCTS)
        while not stop.wait(0.002):
            listing = {"id": str(len(sent)), "seller": f"shop-{len(sent) % 3}", "title": next(products).title}
            writer.send(event_key(listing["seller"], listing["id"]), json.dumps(listing).encode())
            sent.append(listing["id"])
        writer.flush()

    with ThreadPoolExecutor(1) as threads:
        scraping = threads.submit(scrape)
        try:
            yield sent
        finally:
            stop.set()
        scraping.result()
