"""The two ways in which librdkafka fails to start a partition where the group has committed."""

import threading
from contextlib import closing

from confluent_kafka import KafkaError, TopicPartition

from tests.installation import CAMERA, eventually
from workers.stream.inbox import CLASSIC_GROUP, NO_START_OFFSET, Inbox

QUICK_REBALANCE = ["heartbeat.interval.ms=100"]


def test_nothing_is_repeated_when_a_rebalance_meets_offsets_that_are_being_committed(site, monkeypatch):
    """Without `Inbox._is_unanswered`, the listings are answered a second time."""
    topic, partitions = site.topics.listings, range(3)
    site.load()
    for partition in partitions:
        site.send(topic, None, b'{"id": "%d", "title": "Mug"}' % partition, partition=partition)
    first = site.start_worker()
    eventually(site.is_drained)
    first.stop()

    went_back = threading.Event()
    consume = Inbox._consume

    def watched(*arguments):
        if messages := consume(*arguments):
            went_back.set()
        return messages

    monkeypatch.setattr(Inbox, "_consume", watched)
    dying = site.cluster.producer({"transactional.id": site.settings.named("dying")})
    dying.init_transactions(30)
    dying.begin_transaction()
    with closing(site.cluster.consumer({"group.id": site.settings.group, **CLASSIC_GROUP})) as newcomer:
        offsets = [TopicPartition(topic, partition, 1) for partition in partitions]
        dying.send_offsets_to_transaction(offsets, newcomer.consumer_group_metadata(), 30)
        worker = site.start_worker(properties=QUICK_REBALANCE)
        eventually(lambda: worker.metric("rebalances_total"))
        newcomer.subscribe([topic])
        assert went_back.wait(30), "librdkafka no longer goes back, so this test proves nothing"
    dying.abort_transaction(30)

    for partition in partitions:
        site.send(topic, None, b'{"id": "later", "title": "Mug"}', partition=partition)
    assert sorted(event["listing_id"] for event in site.events()) == [*"012", *["later"] * 3]


def test_partitions_whose_offsets_could_not_be_fetched_are_taken_anew(site, monkeypatch):
    """The broker cannot be made to fail at that instant, so the client's error is handed to the inbox."""
    failure = KafkaError(KafkaError._TRANSPORT, f"{NO_START_OFFSET}s for partitions in group")
    failures = []
    take = Inbox.take

    def failing_take(self):
        if failures:
            self._report(failures.pop())
        return take(self)

    monkeypatch.setattr(Inbox, "take", failing_take)
    site.load()
    worker = site.start_worker(properties=QUICK_REBALANCE)
    site.scrape("1", CAMERA.title, price=1)
    eventually(site.is_drained)

    failures.append(failure)
    eventually(lambda: worker.metric("rebalances_total") == 3)
    site.scrape("1", CAMERA.title, price=2)

    assert [event["price"] for event in site.events()] == [1, 2]
