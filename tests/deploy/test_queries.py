"""Every query of the dashboard and the alerts, against real Prometheus scraping real workers under load."""

import re
import time
from pathlib import Path

import pytest
import yaml

from deploy.grafana.dashboard import DASHBOARD
from deploy.stack import Prometheus
from tests.installation import PRODUCTS, eventually
from tests.load import steady_load

ALERTS = Path(__file__).parents[2] / "deploy/prometheus/alerts.yml"
# Strings, label matchers, ranges and lists of labels, and then the names that are left and not called.
NOT_NAMES = re.compile(r'"[^"]*"|\{[^}]*\}|\[[^]]*\]|\b(?:by|on) \([^)]*\)')
NAME = re.compile(r"\b[A-Za-z_][\w:]*\b(?!\s*\()")
KEYWORDS = {"and", "or", "unless", "offset"}
# Prometheus has this series only while an alert is active.
SOMETIMES = {"ALERTS"}


def metrics_in(query):
    return set(NAME.findall(NOT_NAMES.sub(" ", query))) - KEYWORDS


def missing_from(prometheus, query):
    """The metrics that the query names and Prometheus lacks, and the labels that none of them has."""
    series = {name: prometheus.query(name) for name in metrics_in(query) - SOMETIMES}
    labels = {label for found in series.values() for each in found for label in each["metric"]}
    used = {*re.findall(r"by \((\w+)", query), *re.findall(r'(\w+)(?:=|!=|=~)"', query)}
    return {name for name, found in series.items() if not found} | (used - labels if series else set())


@pytest.fixture
def prometheus(site, start_server, tmp_path):
    """It scrapes one plain worker and one supervised pair, with the rules evaluated every second."""
    site.load()
    workers = [site.spawn_worker(), site.spawn_worker("--processes", 2)]
    eventually(lambda: all(worker.ready() for worker in workers))
    rules = tmp_path / "alerts.yml"
    rules.write_text(ALERTS.read_text().replace("interval: 1m", "interval: 1s"))
    server = start_server(Prometheus, targets=[f"127.0.0.1:{w.port}" for w in workers], rule_files=[rules])
    with steady_load(site):
        eventually(lambda: server.query("count(seller:shelfmatch_matched:rate5m > 0) == 3"))
        site.scrape("odd", "a kettle", price="ask us")
        site.send(site.topics.listings, b"shop/broken", b"{")
        site.load(PRODUCTS[:-1])
        eventually(lambda: server.query("increase(shelfmatch_unreadable_fields_total[1m]) > 0"))
        yield server


def test_every_query_runs_and_names_only_what_exists(prometheus):
    assert missing_from(prometheus, "sum by (sellr) (rate(shelfmatch_listing_total[1m])) / up") == {
        "shelfmatch_listing_total",
        "sellr",
    }

    for panel in DASHBOARD["panels"]:
        for target in panel.get("targets", ()):
            query = target["expr"].replace("$__rate_interval", "1m")
            assert not missing_from(prometheus, query), panel["title"]
            span = {"start": time.time() - 30, "end": time.time(), "step": 1}
            found = prometheus.api("query_range", query=query, **span)["result"]
            assert found or metrics_in(query) == SOMETIMES, f"{panel['title']} would be blank"

    for group in yaml.safe_load(ALERTS.read_text())["groups"]:
        for rule in group["rules"]:
            assert not missing_from(prometheus, rule["expr"]), rule
            prometheus.query(rule["expr"])
    evaluated = [rule for group in prometheus.api("rules")["groups"] for rule in group["rules"]]
    assert {rule["health"] for rule in evaluated} == {"ok"}
