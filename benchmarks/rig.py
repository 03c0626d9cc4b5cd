"""Real Kafka and Redis for one benchmark, with one core kept for the worker alone."""

import os
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from deploy.stack import Kafka, Redis
from matching import Catalog
from workers.catalog.loading import load_catalog
from workers.kafka.cluster import Cluster
from workers.kafka.topics import create_topics
from workers.settings import Settings

PARTITIONS = 12
WORKER = (sys.executable, "-m", "workers", "worker", "--metrics-port=0", "--log-level=warning")
PASS_THROUGH = (sys.executable, "-m", "benchmarks.pass_through")


@contextmanager
def on_cores(cores: set[int]) -> Iterator[None]:
    """Runs the block on those cores. Processes and threads that it starts stay on them."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


@dataclass(frozen=True)
class Rig:
    bootstrap: str
    redis_url: str
    worker_core: int

    def installation(self, catalog: Catalog) -> Cluster:
        """New topics, with this catalog loaded."""
        namespace = f"{uuid.uuid4().hex[:8]}-"
        cluster = Cluster(
            Settings(kafka_bootstrap=self.bootstrap, redis_url=self.redis_url, namespace=namespace)
        )
        create_topics(cluster, PARTITIONS)
        load_catalog(cluster, catalog)
        return cluster

    @contextmanager
    def running(self, command: Sequence[str], cluster: Cluster) -> Iterator[subprocess.Popen[bytes]]:
        """A worker with default settings, every thread of which is on the worker's core."""
        environment = {
            **os.environ,
            "SHELFMATCH_KAFKA_BOOTSTRAP": self.bootstrap,
            "SHELFMATCH_REDIS_URL": self.redis_url,
            "SHELFMATCH_NAMESPACE": cluster.settings.namespace,
        }
        with on_cores({self.worker_core}):
            worker = subprocess.Popen(command, env=environment)
        with worker:
            try:
                yield worker
            finally:
                worker.terminate()


@contextmanager
def start_rig() -> Iterator[Rig]:
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        sys.exit("error: this benchmark pins processes to cores, which needs Linux and two cores")
    # They could change the worker's settings, or point it at other servers.
    for name in [name for name in os.environ if name.startswith("SHELFMATCH_") and name != "SHELFMATCH_DATA"]:
        del os.environ[name]
    *others, worker_core = sorted(os.sched_getaffinity(0))
    with (
        tempfile.TemporaryDirectory() as folder,
        on_cores(set(others)),
        Kafka(Path(folder, "kafka")) as kafka,
        Redis(Path(folder, "redis")) as redis,
    ):
        yield Rig(kafka.bootstrap, redis.url, worker_core)


def check_running(worker: subprocess.Popen[bytes]) -> None:
    if worker.poll() is not None:
        sys.exit(f"error: the worker ended with status {worker.returncode}")
