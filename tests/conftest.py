"""Real servers and the public data, for any test that asks for them."""

import itertools
import os
import subprocess
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from deploy.stack import Kafka, NotInstalled, Redis, find_program

# A dead worker is noticed in seconds, and compaction runs while a test waits.
IMPATIENT_BROKER = {
    "group.min.session.timeout.ms": 1000,
    "group.consumer.session.timeout.ms": 6000,
    "group.consumer.min.session.timeout.ms": 6000,
    "transaction.abort.timed.out.transaction.cleanup.interval.ms": 500,
    "log.cleaner.backoff.ms": 1000,
}


def unavailable(remedy):
    """Skips the test, except in CI, where a skip would hide that nothing was checked."""
    if os.environ.get("CI") == "true":
        pytest.fail(remedy, pytrace=False)
    pytest.skip(remedy)


@contextmanager
def installed():
    try:
        yield
    except NotInstalled as missing:
        unavailable(str(missing))


@pytest.fixture(scope="session")
def program():
    """`program("promtool")` is that program's path."""
    return installed()(find_program)


@pytest.fixture(scope="session")
def data_folder():
    """The folder of the public data sets."""
    folder = os.environ.get("SHELFMATCH_DATA")
    if not folder or not Path(folder, "pricerunner").is_dir():
        unavailable("the public data sets are missing: set SHELFMATCH_DATA to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def encoder():
    """The default sentence encoder, downloaded the first time."""
    from matching import ShelfmatchError
    from workers.cli.likeness import DEFAULT_ENCODER
    from workers.encoders import load_encoder

    try:
        return load_encoder(DEFAULT_ENCODER)
    except ShelfmatchError as error:
        unavailable(str(error))


@pytest.fixture(scope="session")
def pem(program, tmp_path_factory):
    """A file with a key and its self-signed certificate for 127.0.0.1."""
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout -"
    path.write_bytes(
        subprocess.run([program("openssl"), *request.split()], check=True, capture_output=True).stdout
    )
    return path


@pytest.fixture(scope="session")
def shared_kafka(tmp_path_factory, pem):
    users = {"shelfmatch": uuid.uuid4().hex}
    with (
        installed(),
        Kafka(tmp_path_factory.mktemp("kafka"), properties=IMPATIENT_BROKER, users=users, pem=pem) as server,
    ):
        yield server


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with installed(), Redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def kafka(shared_kafka):
    """The session's broker, running even if the last test left it stopped. Use it under `namespace`."""
    return shared_kafka.start()


@pytest.fixture
def redis_server(shared_redis):
    """The session's Redis, running even if the last test left it stopped. Use it under `namespace`."""
    return shared_redis.start()


@pytest.fixture
def start_server(tmp_path):
    """`start_server(Redis, password="x")` starts a server that is this test's alone."""
    numbers = itertools.count()
    with ExitStack() as running:

        @installed()
        def start(kind, **options):
            return running.enter_context(kind(tmp_path / f"server-{next(numbers)}", **options))

        yield start


@pytest.fixture
def namespace():
    """A prefix for topics, groups and keys that no other test has."""
    return f"test-{uuid.uuid4().hex[:8]}-"


@pytest.fixture
def stack_env(kafka, redis_server, namespace):
    """The variables that point a `shelfmatch` command at the session's servers."""
    return {
        "SHELFMATCH_KAFKA_BOOTSTRAP": kafka.bootstrap,
        "SHELFMATCH_REDIS_URL": redis_server.url,
        "SHELFMATCH_NAMESPACE": namespace,
    }


@pytest.fixture
def partitions():
    """Of `listings` and `matches` in `site`. A module overrides it with None to have no topics made."""
    return 3


@pytest.fixture
def site(kafka, redis_server, namespace, tmp_path, partitions):
    """An installation on the session's servers, with its topics made and nothing in them."""
    from tests.installation import Installation

    with Installation(kafka, redis_server, namespace, tmp_path, partitions) as installation:
        yield installation
