"""A real Scrapy crawl, a real worker, and the pricing consumer, each run as its users would run it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.installation import CAMERA, KETTLE, eventually

EXAMPLES = Path(__file__).parents[2] / "examples"
ITEMS = [
    {"id": 0, "title": CAMERA.title, "price": "699,00 €"},
    {"url": "https://shop.example/r50", "title": CAMERA.title, "price": "679,00 €", "seller": "a/b"},
    {"id": "sold-out", "title": CAMERA.title, "price": "599,00 €", "availability": "OutOfStock"},
    {"id": "stale", "title": CAMERA.title, "price": "589,00 €", "scraped_at": "2020-01-01T00:00:00Z"},
    {"id": "withdrawn", "title": KETTLE.title, "price": "49,00 €"},
    {"title": "an item with neither an id nor a url"},
]
SPIDER = f"""
import scrapy

class Shop(scrapy.Spider):
    name = "shop"

    async def start(self):
        for item in {ITEMS!r}:
            yield item
"""


def test_scraped_items_become_the_lowest_price(site):
    site.load()
    worker = site.start_worker()
    spider = site.folder / "shop.py"
    spider.write_text(SPIDER, encoding="utf-8")
    settings = {
        "ITEM_PIPELINES": json.dumps({"scrapy_pipeline.ShelfmatchPipeline": 900}),
        "SHELFMATCH_KAFKA": json.dumps({"bootstrap.servers": site.settings.kafka_bootstrap}),
        "SHELFMATCH_TOPIC": site.topics.listings,
        "TELNETCONSOLE_ENABLED": "0",
    }
    crawl = [
        sys.executable,
        "-m",
        "scrapy",
        "runspider",
        spider,
        *(f"-s{k}={v}" for k, v in settings.items()),
    ]
    subprocess.run(crawl, env=os.environ | {"PYTHONPATH": str(EXAMPLES)}, check=True)
    site.send(site.topics.listings, b"shop/withdrawn", None)

    assert len(site.events()) == 6
    eventually(lambda: worker.metric("batch_size_sum") == 6)
    assert worker.metric("miskeyed_listings_total") == 0
    consumer = [EXAMPLES / "lowest_prices.py", site.settings.kafka_bootstrap, "--topic", site.topics.matches]
    assert json.loads(subprocess.check_output([sys.executable, *consumer])) == {
        "product_id": CAMERA.id,
        "currency": "EUR",
        "price": 679,
        "seller": "a/b",
        "listing_id": "https://shop.example/r50",
    }
