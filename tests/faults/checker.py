"""Holding what the workers published against what the scrapers sent."""

import json
import threading
from collections import Counter

from confluent_kafka import OFFSET_BEGINNING, TopicPartition

from matching import Matcher
from matching.messages import UnusableRecordError, decode_listing, encode_event, match_event

ANSWER = (
    "status",
    "product_id",
    "confidence",
    "reason",
    "candidates",
    "related",
    "price",
    "model",
    "listing",
)


def source_of(record):
    place = record.get("source", record)
    return place["partition"], place["offset"]


def as_records(messages):
    return [(message.key(), json.loads(message.value())) for message in messages]


class LiveReader(threading.Thread):
    """A pricing system's view: committed records, read as they appear."""

    def __init__(self, site):
        super().__init__(daemon=True)
        self.records = []
        self._stopping = threading.Event()
        self._consumer = site.cluster.consumer({"group.id": site.settings.named("pricing")})
        self._consumer.assign(
            [
                TopicPartition(topic, partition, OFFSET_BEGINNING)
                for topic in (site.topics.matches, site.topics.dead_letters)
                for partition in site.cluster.partitions(topic)
            ]
        )

    def run(self):
        while not self._stopping.is_set():
            self.records += as_records(m for m in self._consumer.consume(5000, 0.2) if m.error() is None)
        self._consumer.close()

    def stop(self):
        self._stopping.set()
        self.join()


def fault_free_answers(sent, catalog):
    """For each source, the fields that its one record must have."""
    expected, listings = {}, {}
    for source, (_, value) in sent.items():
        if value is None:
            expected[source] = {"status": "unmatched", "reason": "withdrawn"}
            continue
        try:
            listings[source] = decode_listing(value)
        except UnusableRecordError as error:
            expected[source] = {"reason": error.reason, "payload": value.decode()}
    matcher = Matcher(catalog)
    for (source, listing), match in zip(
        listings.items(), matcher.match(list(listings.values())), strict=True
    ):
        event = json.loads(encode_event(match_event(listing, match, matcher.version)))
        expected[source] = {name: event[name] for name in ANSWER}
    return expected


def violations(records, sent, expected):
    """Counts each kind of broken promise. It is empty if there is none."""
    found = Counter()
    seen, newest = set(), {}
    for key, record in records:
        source = source_of(record)
        if source not in sent:
            found["invented"] += 1
            continue
        found["duplicated"] += source in seen
        found["wrong key"] += key != sent[source][0]
        found["wrong answer"] += any(record.get(name) != value for name, value in expected[source].items())
        if "source" in record:
            found["out of order"] += source < newest.get(key, source)
            newest[key] = source
        seen.add(source)
    found["lost"] = len(sent.keys() - seen)
    return +found
