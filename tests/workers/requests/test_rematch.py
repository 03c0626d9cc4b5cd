import threading
import time

import pytest
from confluent_kafka import TopicPartition
from msgspec.structs import replace

from matching import Matcher, Product
from tests.installation import CAMERA, DRILL, FILLERS, KETTLE, eventually
from workers.requests.rematch import rematch_all
from workers.requests.sending import Requester

TOASTER = Product("toaster", "Dualit DLT22 Lite two slot toaster", category="Kitchen")


def request_everything(requester, events):
    for key, event in events:
        requester.send(key, bytes(event.listing), event.source, event.observed_at)
    requester.flush()


def test_loading_with_rematch_withdraws_delisted_products_and_finds_new_ones(site, tmp_path):
    site.load()
    worker = site.start_worker()
    for product in CAMERA, TOASTER, DRILL:
        site.scrape(product.id, product.title, price=10)
    site.send(site.topics.listings, b"shop/drill", None)
    before = site.current()
    catalog = tmp_path / "catalog.csv"
    rows = [f"{p.id},{p.title},{p.category}" for p in [TOASTER, KETTLE, DRILL, *FILLERS]]

    catalog.write_text("\n".join(["id,title,category", *rows[:-1]]))
    assert "shelfmatch rematch" in site.command("catalog", "load", catalog).stderr
    catalog.write_text("\n".join(["id,title,category", *rows]))
    assert "answered again: 2" in site.command("catalog", "load", catalog, "--rematch").stderr

    after = site.current()
    assert [before[name]["product_id"] for name in ("camera", "toaster")] == ["camera", None]
    assert [after[name]["product_id"] for name in ("camera", "toaster")] == [None, "toaster"]
    assert after["drill"] == before["drill"]
    for kept in "source", "observed_at", "price", "listing":
        assert after["toaster"][kept] == before["toaster"][kept]
    eventually(lambda: worker.metric("requests_total", outcome="answered") == 2)


def test_a_request_waits_for_the_catalog_that_its_sender_saw(site):
    site.load()
    release = threading.Event()

    def slow_for_the_new_catalog(catalog, earlier):
        if "new" in catalog:
            release.wait(120)
        return Matcher(catalog)

    site.start_worker(matcher_for=slow_for_the_new_catalog)
    site.callback(release.set)
    site.scrape("1", CAMERA.title)
    site.events()
    site.load([replace(CAMERA, id="new"), *FILLERS])
    rematch_all(site.cluster)
    time.sleep(1.5)  # Time enough to answer from the old catalog, which is not overdue yet.
    release.set()

    assert [event["product_id"] for event in site.events()] == ["camera", "new"]


@pytest.mark.parametrize("worker_keeps_up", [True, False], ids=["scrape answered first", "in one batch"])
def test_a_rematch_that_races_a_scrape_never_brings_the_old_price_back(site, worker_keeps_up):
    site.load()
    worker = site.start_worker()
    for name in "rescraped", "withdrawn", "garbled", "untouched":
        site.scrape(name, CAMERA.title, price=100)
    site.events()
    requester = Requester(site.cluster)
    stale_view = list(requester.current_events())

    worker.stop()  # Whoever gets the requests has no memory of what follows.
    site.scrape("rescraped", CAMERA.title, price=90)
    site.send(site.topics.listings, b"shop/withdrawn", None)
    site.send(site.topics.listings, b"shop/garbled", b"<html>")
    if worker_keeps_up:
        worker = site.start_worker()
        site.events()
        worker.stop()
    request_everything(requester, stale_view)
    worker = site.start_worker()

    prices = {}
    for event in site.events():
        prices.setdefault(event["listing_id"], []).append(event["price"])
    assert prices == {
        "rescraped": [100, 90, 90] if worker_keeps_up else [100, 90],
        "withdrawn": [100, None],
        "garbled": [100, 100],
        "untouched": [100, 100],
    }
    eventually(lambda: worker.metric("requests_total", outcome="superseded") == 2 - worker_keeps_up)


def test_a_request_is_dropped_when_retention_has_removed_what_came_before_it(site):
    site.load()
    worker = site.start_worker()
    site.scrape("1", CAMERA.title, price=100)
    partition = site.events()[0]["source"]["partition"]
    requester = Requester(site.cluster)
    stale_view = list(requester.current_events())
    site.scrape("1", CAMERA.title, price=90)
    site.events()
    [deletion] = site.cluster.admin.delete_records(
        [TopicPartition(site.topics.listings, partition, 2)]
    ).values()
    deletion.result()

    request_everything(requester, stale_view)

    assert [event["price"] for event in site.events()] == [100, 90]
    eventually(lambda: worker.metric("requests_total", outcome="superseded") == 1)
