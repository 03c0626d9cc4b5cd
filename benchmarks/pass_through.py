"""The limit for any worker in Python: one that only decodes, encodes and commits."""

import os

import msgspec
from confluent_kafka import TopicPartition

from workers.kafka.cluster import Cluster
from workers.kafka.writer import produce_all
from workers.settings import Settings, WorkerSettings
from workers.stream.outbox import TRANSACTIONS


def main() -> None:
    bootstrap, namespace = os.environ["SHELFMATCH_KAFKA_BOOTSTRAP"], os.environ["SHELFMATCH_NAMESPACE"]
    cluster, options = Cluster(Settings(kafka_bootstrap=bootstrap, namespace=namespace)), WorkerSettings()
    listings, matches = cluster.topics.listings, cluster.topics.matches
    decode, encode = msgspec.json.Decoder().decode, msgspec.json.Encoder().encode

    producer = cluster.producer({**TRANSACTIONS, "transactional.id": cluster.settings.named("pass")})
    producer.init_transactions()
    producer.list_topics(matches)
    consumer = cluster.consumer({"group.id": cluster.settings.group, "fetch.wait.max.ms": 100})
    consumer.subscribe([listings])
    while True:
        if messages := consumer.consume(options.batch_size, options.batch_wait_ms / 1000):
            producer.begin_transaction()
            produce_all(producer, matches, ((m.key(), encode(decode(m.value() or b""))) for m in messages))
            last = {message.partition(): message for message in messages}
            offsets = [TopicPartition(listings, p or 0, (m.offset() or 0) + 1) for p, m in last.items()]
            producer.send_offsets_to_transaction(offsets, consumer.consumer_group_metadata())
            producer.commit_transaction()


if __name__ == "__main__":
    main()
