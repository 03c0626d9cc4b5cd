"""A pricing consumer: prints the lowest comparable price of each product in each currency, as JSON Lines.

    python lowest_prices.py localhost:9092

It needs only confluent-kafka. A service would keep `Offers` and go on reading.
"""

import argparse
import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition

Event = dict[str, Any]


class Offer(NamedTuple):
    product_id: str
    currency: str
    price: float
    seller: str
    listing_id: str


class Offers:
    """The current event of every listing."""

    def __init__(self) -> None:
        self.events: dict[tuple[str, str], Event] = {}

    def apply(self, event: Event) -> None:
        if event["schema"] != 1:
            raise ValueError(f"events of schema {event['schema']} may mean something else")
        listing = event["seller"], event["listing_id"]
        held = self.events.get(listing)
        # At an equal time it is the same scrape, answered again. A withdrawal is held like any other
        # event, so that a late scrape from before it cannot bring the offer back.
        if held is None or observed_at(event) >= observed_at(held):
            self.events[listing] = event

    def lowest(self, since: datetime) -> list[Offer]:
        """The best offer for each product and currency, among those scraped since then."""
        offers = (comparable(event) for event in self.events.values() if observed_at(event) >= since)
        best: dict[tuple[str, str], Offer] = {}
        for offer in sorted(filter(None, offers)):
            best.setdefault((offer.product_id, offer.currency), offer)
        return list(best.values())


def observed_at(event: Event) -> datetime:
    return datetime.fromisoformat(event["observed_at"])


def comparable(event: Event) -> Offer | None:
    """The offer as a price for the product itself. Another pack size has one; a used unit has none."""
    product_id, price = event["product_id"], event["price"]
    if related := event["related"]:
        product_id, price = related["product_id"], related["comparable_price"]
    if product_id is None or price is None or event["currency"] is None or event["in_stock"] is False:
        return None
    return Offer(product_id, event["currency"], price, event["seller"], event["listing_id"])


def read_events(bootstrap: str, topic: str) -> Iterator[Event]:
    """The topic from its start to its present end."""
    consumer = Consumer(
        {
            "bootstrap.servers": bootstrap,
            "group.id": "lowest-prices",
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            # Java clients read aborted transactions unless they are told this.
            "isolation.level": "read_committed",
        }
    )
    try:
        metadata = consumer.list_topics(topic, timeout=10).topics[topic]
        if metadata.error:
            raise KafkaException(metadata.error)
        unread = set(metadata.partitions)
        consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in unread])
        while unread:
            for message in consumer.consume(10_000, timeout=0.1):
                error = message.error()
                if error and error.code() != KafkaError._PARTITION_EOF:
                    raise KafkaException(error)
                if error:
                    unread -= {message.partition()}
                elif value := message.value():
                    yield json.loads(value)
    finally:
        consumer.close()


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the lowest comparable price of each product.")
    parser.add_argument("bootstrap", help="Kafka's address")
    parser.add_argument("--topic", default="matches")
    parser.add_argument("--hours", type=float, default=48, help="how long an offer lasts after its scrape")
    arguments = parser.parse_args()

    offers = Offers()
    for event in read_events(arguments.bootstrap, arguments.topic):
        offers.apply(event)
    for offer in offers.lowest(since=datetime.now(UTC) - timedelta(hours=arguments.hours)):
        print(json.dumps(offer._asdict()))


if __name__ == "__main__":
    main()
