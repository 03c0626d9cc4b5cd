"""`shelfmatch` with transactions off: it commits its offsets now and then, as most consumers do."""

from workers.cli import main
from workers.kafka.cluster import Cluster
from workers.stream.inbox import Inbox
from workers.stream.outbox import Outbox

transactional_consumer = Cluster.consumer


def consumer(self, config):
    auto_commit = {"enable.auto.commit": True, "enable.auto.offset.store": False}
    return transactional_consumer(
        self, config | (auto_commit if config["group.id"] == self.settings.group else {})
    )


def commit(self, batch, records):
    for topic, pairs in records.items():
        for key, value in pairs:
            self._producer.produce(topic, value, key)
    return self._producer.flush() == 0


def committed(self, batch):
    for message in batch.messages:
        self._consumer.store_offsets(message)


Cluster.consumer = consumer
Outbox._open = lambda self: self._cluster.producer({})
Outbox.commit = commit
Inbox.committed = committed
main()
