"""`shelfmatch` with transactions off: it commits its offsets now and then, as most consumers do."""

from workers.cli import main
from workers.stream import worker
from workers.stream.inbox import Inbox

AUTO_COMMIT = {"enable.auto.commit": "true", "enable.auto.offset.store": "false"}


class PlainOutbox:
    def __init__(self, cluster, worker_name):
        self._producer = cluster.producer({})

    def open(self):
        return True

    def commit(self, batch, records):
        for topic, pairs in records.items():
            for key, value in pairs:
                self._producer.produce(topic, value, key)
        return self._producer.flush() == 0


class AutoCommittingInbox(Inbox):
    def __init__(self, cluster, *others):
        usual = cluster.properties
        cluster.properties = usual | AUTO_COMMIT
        super().__init__(cluster, *others)
        cluster.properties = usual

    def committed(self, batch):
        super().committed(batch)
        for message in batch.messages:
            self._consumer.store_offsets(message)


worker.Outbox, worker.Inbox = PlainOutbox, AutoCommittingInbox
main()
