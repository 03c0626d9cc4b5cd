from confluent_kafka import TopicPartition


def test_a_partition_whose_start_has_expired_is_read_from_its_oldest_record(site):
    topic = site.topics.dead_letters
    for value in b"expired", b"kept":
        site.send(topic, b"key", value)
    [deleting] = site.cluster.admin.delete_records([TopicPartition(topic, 0, 1)]).values()
    deleting.result()

    assert [message.value() for message in site.read(topic)] == [b"kept"]
