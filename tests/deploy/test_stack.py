import socket

import pytest
import redis
from confluent_kafka import Consumer, Producer, TopicPartition

from deploy.stack import NotInstalled, Prometheus, Redis, StartFailed, find_program, free_port, programs
from deploy.stack.prometheus import QueryFailed


def test_the_broker_hides_an_aborted_transaction_from_a_sasl_reader(kafka, namespace):
    topic = f"{namespace}topic"
    producer = Producer({"bootstrap.servers": kafka.bootstrap, "transactional.id": namespace})
    producer.init_transactions()
    for value, end in [(b"aborted", producer.abort_transaction), (b"kept", producer.commit_transaction)]:
        producer.begin_transaction()
        producer.produce(topic, value)
        producer.flush()
        end()

    [(user, password)] = kafka.users.items()
    reader = Consumer(
        {
            "bootstrap.servers": kafka.sasl_bootstrap,
            "group.id": namespace,
            "security.protocol": "SASL_SSL",
            "ssl.ca.location": str(kafka.pem),
            "sasl.mechanism": "PLAIN",
            "sasl.username": user,
            "sasl.password": password,
        }
    )
    reader.assign([TopicPartition(topic, 0, 0)])
    assert reader.poll(30).value() == b"kept"
    reader.close()


def test_redis_comes_back_from_its_snapshot_behind_its_password(start_server):
    server = start_server(Redis, password="p@ss/word")
    server.client().set("saved", 1)
    server.client().save()
    server.client().set("unsaved", 1)
    server.restart()
    assert server.client().keys() == [b"saved"]
    with pytest.raises(redis.AuthenticationError):
        redis.Redis.from_url(f"redis://{server.address}").ping()


def test_a_server_that_exits_names_its_log(start_server):
    with pytest.raises(StartFailed, match=r"server\.log says why"):
        start_server(Redis, options={"no-such-option": 1})


def test_a_bad_query_is_an_error(start_server):
    with pytest.raises(QueryFailed, match="parse error"):
        start_server(Prometheus).query("rate(")


def test_a_taken_port_is_passed_over():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        taken = listener.getsockname()[1]
        assert free_port(taken) != taken


def test_a_missing_program_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "SERVERS", tmp_path)
    with pytest.raises(NotInstalled, match="install Debian's maven, conda-forge's maven"):
        find_program("mvn")
