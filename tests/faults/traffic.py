"""A generated catalog, and scrapers that send listings for it."""

import json
import random
import time
from itertools import product

from matching import Product
from matching.messages import event_key
from workers.kafka.writer import produce

BRANDS = ["Norvik", "Altona", "Brisko", "Calder", "Dunmore", "Elvira", "Fjordal", "Gravon", "Halden", "Istra"]
KINDS = ["kettle", "toaster", "drill", "monitor", "router", "blender", "printer", "speaker", "fridge", "lamp"]
SELLERS = ["shop-a", "shop-b", "shop-c", "shop-d"]
SCRAPES_PER_KEY = 10


def products(prefix="P", models=20):
    """The same products under each prefix, so an answer shows which catalog it came from."""
    return [
        Product(f"{prefix}{n}", f"{brand} {kind[:2].upper()}{1000 + n * 7} {kind}", brand, kind)
        for n, (brand, kind, _) in enumerate(product(BRANDS, KINDS, range(models)))
    ]


def messages(count, seed):
    """Keys and values: mostly listings, each key many times, with tombstones and rubbish among them."""
    chance, titles = random.Random(seed), [entry.title for entry in products()]
    made = []
    for number in range(count):
        listing_id = chance.randrange(count // SCRAPES_PER_KEY)
        seller = SELLERS[listing_id % len(SELLERS)]
        title = titles[listing_id % len(titles)] if listing_id % 5 else f"garden hose {listing_id} m"
        listing = {"id": listing_id, "seller": seller, "title": title, "price": 1 + number / 100}
        [value] = chance.choices([json.dumps(listing).encode(), None, b"<html>"], weights=[98, 1, 1])
        made.append((event_key(seller, str(listing_id)), value))
    return made


class Scrapers:
    """Sends through any outage, and remembers where each message landed."""

    def __init__(self, site):
        self.sent = {}
        """Keys and values, by partition and offset."""
        self._topic = site.topics.listings
        self._producer = site.cluster.producer({"message.timeout.ms": 0, "on_delivery": self._landed})

    def send(self, batch, seconds):
        """Spreads the messages over that time, so that a fault finds the workers at work."""
        started = time.monotonic()
        for number, (key, value) in enumerate(batch):
            produce(self._producer, self._topic, key, value)
            if number % 100 == 0:
                time.sleep(max(0, started + seconds * number / len(batch) - time.monotonic()))
        assert self._producer.flush(300) == 0

    def _landed(self, error, message):
        assert error is None, error
        self.sent[message.partition(), message.offset()] = (message.key(), message.value())
