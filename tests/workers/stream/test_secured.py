"""Servers that want passwords, and what a user sees when something is set wrongly."""

import socket

import pytest

from deploy.stack import Redis, free_port
from matching import InputError
from tests.installation import CAMERA, eventually, http_get
from workers.cache.connection import open_redis

REDIS_PASSWORD = "p@ss/w0rd?hunter2"
WRONG_PASSWORD = "not-hunter2"


def log_in(site, kafka, password):
    site.env |= {
        "SHELFMATCH_KAFKA_BOOTSTRAP": kafka.sasl_bootstrap,
        "SHELFMATCH_KAFKA_PROPERTY": "security.protocol=SASL_SSL sasl.mechanism=PLAIN",
        "SHELFMATCH_KAFKA_PROPERTY_SSL_CA_LOCATION": str(kafka.pem),
        "SHELFMATCH_KAFKA_PROPERTY_SASL_USERNAME": "shelfmatch",
        "SHELFMATCH_KAFKA_PROPERTY_SASL_PASSWORD": password,
    }


def one_line_error(site, *arguments, status=1):
    [line] = site.command(*arguments, status=status).stderr.splitlines()
    assert "hunter2" not in line
    return line


@pytest.fixture
def closed_port():
    """A port that is this test's, where nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture
def tls_redis_url(start_server, pem):
    port = free_port()
    options = {"tls-port": port, "tls-cert-file": pem, "tls-key-file": pem, "tls-auth-clients": "no"}
    server = start_server(Redis, password=REDIS_PASSWORD, options=options)
    url = server.url.replace("redis://", "rediss://").replace(f":{server.port}/", f":{port}/")
    return f"{url}?ssl_ca_certs={pem}"


def test_the_worker_runs_with_passwords_over_tls_and_shows_no_secret(site, kafka, tls_redis_url):
    log_in(site, kafka, kafka.users["shelfmatch"])
    site.env["SHELFMATCH_REDIS_URL"] = tls_redis_url
    site.load()
    worker = site.spawn_worker("--log-level=debug", "--kafka-property=debug=conf,security")
    eventually(worker.ready)
    site.scrape("1", CAMERA.title)

    assert site.current()["1"]["product_id"] == "camera"
    status = site.command("catalog", "status").stdout
    assert "products     13" in status and "3 blocks" in status
    shown = [
        status,
        worker.log.read_text(),
        http_get(worker.port, "/metrics")[1],
        site.command("worker", "-h").stdout,
    ]
    assert "sasl.username" in shown[1]
    for secret in kafka.users["shelfmatch"], "hunter2":
        assert not any(secret in text for text in shown)

    unverified = tls_redis_url.partition("?")[0]
    assert "certificate verify failed" in one_line_error(site, "catalog", "status", "--redis-url", unverified)


def test_a_wrong_kafka_password(site, kafka):
    log_in(site, kafka, WRONG_PASSWORD)
    assert "Invalid username or password" in one_line_error(site, "worker")


def test_a_broker_whose_certificate_is_not_trusted(site, kafka):
    log_in(site, kafka, kafka.users["shelfmatch"])
    del site.env["SHELFMATCH_KAFKA_PROPERTY_SSL_CA_LOCATION"]
    line = one_line_error(site, "status")
    assert "certificate verify failed" in line and "ssl.* properties" in line


@pytest.mark.parametrize("credentials", [f":{WRONG_PASSWORD}@", ""], ids=["wrong", "missing"])
def test_a_wrong_redis_password(site, start_server, credentials):
    server = start_server(Redis, password=REDIS_PASSWORD)
    line = one_line_error(site, "worker", "--redis-url", f"redis://{credentials}{server.address}")
    assert "Redis refused the user name or password" in line


def test_a_wrong_kafka_address(site, closed_port):
    line = one_line_error(site, "worker", "--kafka-bootstrap", f"127.0.0.1:{closed_port}")
    assert "Connection refused" in line and "--kafka-bootstrap" in line


def test_a_wrong_redis_address_is_named_and_waited_for(site, closed_port):
    worker = site.spawn_worker("--redis-url", f"redis://:hunter2@127.0.0.1:{closed_port}")
    eventually(lambda: f"127.0.0.1:{closed_port}. Connection refused" in worker.log.read_text())
    assert not worker.ready()
    assert "hunter2" not in worker.log.read_text() + http_get(worker.port, "/readyz")[1]


def test_a_metrics_port_that_is_taken(site, closed_port):
    assert "--metrics-port" in one_line_error(site, "worker", "--metrics-port", closed_port)


def test_a_damaged_model_keeps_the_worker_from_starting(site, tmp_path):
    (tmp_path / "model").write_bytes(b"PK\x03\x04 cut short")
    assert str(tmp_path / "model") in one_line_error(site, "worker", "--model", tmp_path / "model", status=2)


@pytest.mark.parametrize(
    "url", ["redis://:hun/ter2@host", "redis://:123#ter2@host", "host:6379", "redis://h?ter2=1"]
)
def test_an_unusable_redis_url_is_refused_without_being_repeated(url):
    with pytest.raises(InputError, match="percent-encoded") as refusal:
        open_redis(url)
    assert "ter2" not in str(refusal.value)
