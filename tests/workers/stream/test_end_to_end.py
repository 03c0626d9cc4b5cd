"""The commands that a new user runs, in their order, on real servers and public data."""

import json
import signal
from collections import Counter

import pytest

from deploy.stack import Prometheus
from tests.installation import eventually

ONLY_IN_THE_STREAM = ("observed_at", "source", "catalog_version")


@pytest.fixture
def partitions():
    return None


def comparable(events):
    answers = ({name: v for name, v in event.items() if name not in ONLY_IN_THE_STREAM} for event in events)
    return sorted(answers, key=lambda event: (event["seller"], event["listing_id"]))


def test_the_worker_gives_the_answers_of_match_and_prometheus_counts_them(site, data_folder, start_server):
    catalog, listings = data_folder / "pricerunner/catalog.csv", data_folder / "pricerunner/test.csv"
    expected = list(
        map(json.loads, site.command("match", "--catalog", catalog, listings).stdout.splitlines())
    )
    assert len(expected) == 7148

    site.command("init")
    assert "9,654 added" in site.command("catalog", "load", catalog).stderr
    site.command("publish", listings)
    worker = site.spawn_worker()
    prometheus = start_server(Prometheus, targets=[f"127.0.0.1:{worker.port}"])
    eventually(worker.ready)

    assert comparable(site.events()) == comparable(expected)
    assert site.dead_letters() == []

    def counted():
        series = prometheus.query("sum by (status) (shelfmatch_listings_total) > 0")
        return {one["metric"]["status"]: int(one["value"][1]) for one in series}

    eventually(lambda: counted() == Counter(event["status"] for event in expected))
    assert prometheus.query("shelfmatch_miskeyed_listings_total == 0")

    worker.send_signal(signal.SIGTERM)
    assert worker.wait(60) == 0
    assert json.loads(worker.log.read_text().splitlines()[-1])["message"] == "stopped"
