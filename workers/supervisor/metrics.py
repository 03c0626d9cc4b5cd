"""Every child's metrics on one page, so that Prometheus needs one target for each machine."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector

from workers.metrics.catalogue import PREFIX
from workers.supervisor.child import Child

LABEL = "process"


def ask_all(children: Sequence[Child], path: str) -> list[tuple[bool, str] | None]:
    """At once, so that children that hang cost one timeout between them."""
    with ThreadPoolExecutor(len(children) or 1) as threads:
        return list(threads.map(lambda child: child.get(path), children))


class ChildMetrics(Collector):
    """The children's series, each with its child's number as `process`, and two about the children."""

    def __init__(self, children: Sequence[Child]) -> None:
        self._children = children

    def collect(self) -> Iterator[Metric]:
        up = GaugeMetricFamily(f"{PREFIX}process_up", "1 if this child gave its metrics.", labels=[LABEL])
        restarts = CounterMetricFamily(f"{PREFIX}process_restarts", "Restarts of this child.", labels=[LABEL])
        merged: dict[str, Metric] = {}
        children = list(self._children)
        for child, reply in zip(children, ask_all(children, "/metrics"), strict=True):
            number = str(child.number)
            page = reply[1] if reply and reply[0] else ""
            up.add_metric([number], bool(page))
            restarts.add_metric([number], child.restarts)
            for family in text_string_to_metric_families(page):
                into = merged.setdefault(family.name, Metric(family.name, family.documentation, family.type))
                into.samples += [s._replace(labels={**s.labels, LABEL: number}) for s in family.samples]
        yield from (up, restarts, *merged.values())
