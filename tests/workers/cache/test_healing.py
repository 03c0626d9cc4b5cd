"""Redis loses its data in each way that it can, and nobody steps in."""

import os
import signal
import time

import pytest

from deploy.stack import Redis
from tests.installation import CAMERA, PRODUCTS, eventually
from workers.cache.blocks import Blocks, Changes
from workers.cache.store import Edition, Head, Store

WITHOUT_CAMERA = [product for product in PRODUCTS if product != CAMERA]


@pytest.fixture
def redis_server(start_server):
    return start_server(Redis)


@pytest.fixture
def store(redis_server, namespace):
    return Store(redis_server.client(), namespace, "catalog")


def flush(server, key):
    server.client().flushall()


def evict(server, key):
    client = server.client()
    client.config_set("maxmemory-policy", "allkeys-lru", "maxmemory", 1)
    eventually(lambda: client.info()["evicted_keys"] and not client.exists(key))
    client.config_set("maxmemory", 0)


def roll_back(server, key):
    server.kill()
    server.start()


def lose_a_block(server, key):
    assert server.client().hdel(key, "block:kitchen#0")


def damage_a_block(server, key):
    server.client().hset(key, "block:kitchen#0", "damaged")


@pytest.mark.parametrize("fault", [flush, evict, roll_back, lose_a_block, damage_a_block])
def test_a_new_worker_gets_the_current_catalog_after(fault, site, redis_server, store):
    site.load()
    first = site.start_worker()
    redis_server.client().save()
    version = site.load(WITHOUT_CAMERA)
    eventually(lambda: first.holds(version))

    fault(redis_server, store.key)
    second = site.start_worker()

    assert (second.metric("catalog_version"), second.metric("catalog_products")) == (version, 12)
    assert first.metric("catalog_version") == store.head().edition.version == version


def test_while_redis_is_down_only_a_worker_with_the_current_catalog_answers(site, redis_server):
    site.load()
    worker = site.start_worker()
    redis_server.client().save()
    redis_server.kill()
    eventually(lambda: worker.metric("redis_errors_total"))
    site.scrape("1", CAMERA.title)
    assert site.current()["1"]["product_id"] == "camera"

    version = site.load(WITHOUT_CAMERA)
    late = site.start_worker(wait=False)
    for waiting in worker, late:
        eventually(lambda: "cannot reach Redis" in (waiting.worker.readiness() or ""))  # noqa: B023
    site.scrape("2", CAMERA.title)
    eventually(lambda: any(worker.metric("lag_messages", partition=p) for p in "012"))

    redis_server.start()
    event = site.current()["2"]
    assert (event["product_id"], event["catalog_version"]) == (None, version)


def test_a_change_is_noticed_while_redis_hangs(site, redis_server, monkeypatch):
    monkeypatch.setattr("workers.cache.connection.REPLY_SECONDS", 600)
    site.load()
    worker = site.start_worker(max_staleness=1)
    os.kill(redis_server.pid, signal.SIGSTOP)
    try:
        site.load(WITHOUT_CAMERA)
        eventually(lambda: "waiting for the current catalog" in (worker.worker.readiness() or ""))
    finally:
        os.kill(redis_server.pid, signal.SIGCONT)
    eventually(worker.ready)


def test_catalog_status_counts_the_topic_while_redis_is_down(site, redis_server):
    site.load()
    redis_server.kill()
    status = site.command("catalog", "status", status=1)
    assert "products     13" in status.stdout and "cannot reach Redis" in status.stderr


def test_another_worker_takes_over_the_copying(site):
    site.load()
    first, second = site.start_worker(), site.start_worker()
    first.stop()
    version = site.load(WITHOUT_CAMERA)
    eventually(lambda: second.holds(version))
    assert second.metric("catalog_products") == 12


def test_a_copier_that_was_paused_cannot_overwrite_a_newer_version(store):
    old, newer, late = (Head(Edition("topic", version), 0, 0, 0, 0.0) for version in (1, 3, 2))
    assert store.publish(old, {}, Changes({}, []), over=None, whole=True)
    assert store.publish(newer, {}, Changes({}, []), over=old, whole=False)
    assert not store.publish(late, {}, Changes({}, []), over=old, whole=True)
    assert store.head() == newer


def test_a_worker_becomes_ready_although_edits_keep_the_copier_behind(site, monkeypatch):
    pack = Blocks.pack

    def edit_while_packing(blocks):
        if len(blocks):
            site.send(site.topics.catalog, b"gone", None)
            time.sleep(1)  # Long enough for the worker to see that edit before this version is published.
        return pack(blocks)

    site.load()
    site.writer(site.topics.catalog)
    monkeypatch.setattr(Blocks, "pack", edit_while_packing)
    worker = site.start_worker(wait=False)

    eventually(worker.ready)
