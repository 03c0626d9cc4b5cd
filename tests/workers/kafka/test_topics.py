import pytest
from confluent_kafka.admin import NewTopic

from workers.kafka.errors import KafkaFailure
from workers.kafka.topics import check_topics, create_topics


@pytest.fixture
def partitions():
    return None


def test_init_is_safe_to_run_again(site):
    assert site.command("init", "--partitions", 2).stderr.count("created") == 5
    assert site.command("init").stderr.count("already there") == 5
    assert [len(site.cluster.partitions(topic)) for topic in site.topics] == [2, 2, 1, 1, 1]


def test_a_missing_topic_is_named_and_not_created_by_asking(site):
    for command in "worker", "rematch":
        assert "run `shelfmatch init`" in site.command(command, status=1).stderr
    assert all(create_topics(site.cluster, 1).values())


@pytest.mark.parametrize(
    ("topic", "count", "config", "problem"),
    [
        ("catalog", 2, {"cleanup.policy": "compact"}, "2 partitions"),
        ("catalog", 1, {}, "cleanup.policy=delete"),
        ("verdicts", 1, {"cleanup.policy": "compact,delete"}, "deletes records by age"),
        ("catalog", 1, {"cleanup.policy": "compact", "delete.retention.ms": "100"}, "delete.retention.ms"),
        ("matches", 1, {"max.message.bytes": "50000"}, "max.message.bytes"),
    ],
)
def test_a_topic_that_would_lose_data_is_refused(site, topic, count, config, problem):
    name = getattr(site.topics, topic)
    site.cluster.admin.create_topics([NewTopic(name, count, 1, config=config)])[name].result()
    create_topics(site.cluster, 1)
    with pytest.raises(KafkaFailure, match=f"{name} .*{problem}"):
        check_topics(site.cluster, site.topics)
