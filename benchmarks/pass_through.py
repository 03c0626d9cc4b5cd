"""The limit for any worker in Python: one that only decodes, encodes and commits."""

import os

import msgspec
from confluent_kafka import TopicPartition

from workers.kafka.cluster import Cluster
from workers.kafka.writer import produce
from workers.settings import Settings, WorkerSettings


def main() -> None:
    bootstrap, namespace = os.environ["SHELFMATCH_KAFKA_BOOTSTRAP"], os.environ["SHELFMATCH_NAMESPACE"]
    cluster, options = Cluster(Settings(kafka_bootstrap=bootstrap, namespace=namespace)), WorkerSettings()
    listings, matches = cluster.topics.listings, cluster.topics.matches
    decode, encode = msgspec.json.Decoder().decode, msgspec.json.Encoder().encode

    producer = cluster.producer({"transactional.id": cluster.settings.named("pass"), "retry.backoff.ms": 10})
    producer.init_transactions()
    producer.list_topics(matches)
    consumer = cluster.consumer({"group.id": cluster.settings.group, "fetch.wait.max.ms": 100})
    consumer.subscribe([listings])
    while True:
        if messages := consumer.consume(options.batch_size, options.batch_wait_ms / 1000):
            producer.begin_transaction()
            for message in messages:
                produce(producer, matches, message.key(), encode(decode(message.value() or b"")))
            last = {message.partition(): message for message in messages}
            offsets = [TopicPartition(listings, p or 0, (m.offset() or 0) + 1) for p, m in last.items()]
            producer.send_offsets_to_transaction(offsets, consumer.consumer_group_metadata())
            producer.commit_transaction()


if __name__ == "__main__":
    main()
