"""A Scrapy item pipeline that sends each item to shelfmatch. It needs only confluent-kafka.

In settings.py:

    ITEM_PIPELINES = {"scrapy_pipeline.ShelfmatchPipeline": 900}
    SHELFMATCH_KAFKA = {"bootstrap.servers": "localhost:9092"}

An item needs a `title`, and an `id` or a `url`. Leave `price` as it was scraped.
"""

import json
import logging
from datetime import UTC, datetime
from typing import Any, Self

from confluent_kafka import KafkaError, Message, Producer
from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

log = logging.getLogger(__name__)


class ShelfmatchPipeline:
    def __init__(self, kafka: dict[str, Any], topic: str, seller: str) -> None:
        # This partitioner agrees with Java's, so every writer puts a listing on the same partition.
        self.producer = Producer({"partitioner": "murmur2_random", "enable.idempotence": True, **kafka})
        self.topic = topic
        self.seller = seller

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        topic = crawler.settings.get("SHELFMATCH_TOPIC", "listings")
        return cls(crawler.settings.getdict("SHELFMATCH_KAFKA"), topic, seller=crawler.spidercls.name)

    def process_item(self, item: Any) -> Any:
        listing = ItemAdapter(item).asdict()
        listing["seller"] = listing.get("seller") or self.seller
        listing["scraped_at"] = listing.get("scraped_at") or datetime.now(UTC).isoformat()
        listing_id = listing.get("url") if listing.get("id") in (None, "") else listing["id"]
        if listing_id in (None, ""):
            raise DropItem("a listing needs an id or a url")

        seller = listing["seller"].replace("%", "%25").replace("/", "%2F")
        value = json.dumps(listing, default=str)
        while True:
            try:
                self.producer.produce(self.topic, value, f"{seller}/{listing_id}", on_delivery=self.report)
            except BufferError:  # Kafka is behind the crawl.
                self.producer.poll(1)
            else:
                self.producer.poll(0)
                return item

    def close_spider(self) -> None:
        self.producer.flush()

    @staticmethod
    def report(error: KafkaError | None, message: Message) -> None:
        if error:
            log.error("listing %r was not delivered: %s", message.key(), error)
