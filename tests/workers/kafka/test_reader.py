import random

from confluent_kafka import TopicPartition

from workers.kafka.reader import PartitionReader


def test_a_partition_whose_start_has_expired_is_read_from_its_oldest_record(site):
    topic = site.topics.dead_letters
    for value in b"expired", b"kept":
        site.send(topic, b"key", value)
    [deleting] = site.cluster.admin.delete_records([TopicPartition(topic, 0, 1)]).values()
    deleting.result()

    assert [message.value() for message in site.read(topic)] == [b"kept"]


def test_single_records_near_and_far_apart(site):
    writer = site.writer(site.topics.catalog)
    for number in range(60_000):
        writer.send(b"%d" % number, random.Random(number).randbytes(200))
    writer.flush()
    offsets = [3, 4, 900, 30_000, 30_002, 59_999]
    with PartitionReader(site.cluster, site.topics.catalog, 0, 3) as reader:
        assert [int(reader.read_at(offset).key()) for offset in offsets] == offsets
