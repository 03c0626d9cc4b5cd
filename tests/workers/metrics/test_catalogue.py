import re
import subprocess
from pathlib import Path

from prometheus_client import CollectorRegistry, Histogram, generate_latest

from workers.metrics.catalogue import OTHER_SELLERS, Metrics
from workers.metrics.histogram import BatchHistogram


def test_the_metrics_follow_the_conventions_of_prometheus(program):
    metrics = Metrics()
    metrics.seller_label('a "shop"\n')
    lint = subprocess.run(
        [program("promtool"), "check", "metrics"],
        input=generate_latest(metrics.registry),
        capture_output=True,
    )
    assert (lint.returncode, lint.stdout + lint.stderr) == (0, b"")


def test_the_docs_list_every_metric_and_no_other():
    exposed = re.findall(r"# TYPE shelfmatch_(\w+) ", generate_latest(Metrics().registry).decode())
    page = (Path(__file__).parents[3] / "docs/metrics.md").read_text()
    assert sorted(re.findall(r"^\| `(\w+)`", page, re.MULTILINE)) == sorted(exposed)


def test_sellers_past_the_cap_share_a_label():
    metrics = Metrics(max_sellers=2)
    assert [metrics.seller_label(seller) for seller in "abca"] == ["a", "b", OTHER_SELLERS, "a"]


def test_a_batch_histogram_agrees_with_the_ordinary_one():
    values, buckets = [0, 0.5, 0.75, 1, 1, 7], (0.5, 1)
    ours, theirs = CollectorRegistry(), CollectorRegistry()
    BatchHistogram("h", "help", buckets=buckets, registry=ours).observe_all(values)
    ordinary = Histogram("h", "help", buckets=buckets, registry=theirs)
    for value in values:
        ordinary.observe(value)

    def samples(registry):
        [family] = registry.collect()
        return [sample[:3] for sample in family.samples if sample.name != "h_created"]

    assert samples(ours) == samples(theirs)
