"""Real Kafka and Redis for one benchmark, with one core kept for the worker alone."""

import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from deploy.stack import Kafka, Redis, free_port
from matching import Catalog
from workers.catalog.loading import load_catalog
from workers.kafka.cluster import Cluster
from workers.kafka.topics import create_topics
from workers.settings import Settings

PARTITIONS = 12
PATIENCE_SECONDS = 300
SHELFMATCH = (sys.executable, "-m", "workers")
WORKER = (*SHELFMATCH, "worker", "--log-level=warning")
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


class Process(subprocess.Popen[bytes]):
    """A command, every thread of which is on one core. If it is a worker, it can be asked for its metrics."""

    def __init__(self, command: Sequence[str], core: int, variables: dict[str, str]) -> None:
        self._port = free_port()
        self._started = time.monotonic()
        with on_cores({core}):
            super().__init__(
                command, env={**os.environ, **variables, "SHELFMATCH_METRICS_PORT": str(self._port)}
            )

    def metric(self, name: str) -> float:
        with urllib.request.urlopen(f"http://127.0.0.1:{self._port}/metrics") as reply:
            return float(re.findall(rf"^shelfmatch_{name} (.+)", reply.read().decode(), re.MULTILINE)[0])

    def megabytes(self, *, peak: bool = False) -> float:
        """Resident memory, now or at its highest so far. 0 once the process has ended."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        found = re.search(rf"{'VmHWM' if peak else 'VmRSS'}:\s+(\d+)", status)
        return int(found[1]) * 1024 / 1e6 if found else 0

    def wait_until_ready(self) -> float:
        """Returns the seconds since the worker was started."""
        while True:
            check_running(self)
            with suppress(OSError):
                urllib.request.urlopen(f"http://127.0.0.1:{self._port}/readyz").close()
                return time.monotonic() - self._started
            time.sleep(0.2)

    def finish(self) -> tuple[float, float]:
        """Waits for the command to succeed. Returns its seconds, and its peak memory in megabytes."""
        peak = 0.0
        while self.poll() is None:
            peak = max(peak, self.megabytes(peak=True))
            time.sleep(0.02)
        if self.returncode:
            sys.exit(f"error: the command ended with status {self.returncode}")
        return time.monotonic() - self._started, peak


@dataclass(frozen=True)
class Rig:
    bootstrap: str
    redis_url: str
    worker_core: int
    spare_core: int
    """For a second worker, which shares it with the servers."""

    def installation(self, catalog: Catalog | None = None) -> Cluster:
        """New topics, with this catalog loaded."""
        namespace = f"{uuid.uuid4().hex[:8]}-"
        cluster = Cluster(
            Settings(kafka_bootstrap=self.bootstrap, redis_url=self.redis_url, namespace=namespace)
        )
        create_topics(cluster, PARTITIONS)
        if catalog:
            load_catalog(cluster, catalog)
        return cluster

    @contextmanager
    def running(self, command: Sequence[str], cluster: Cluster, *, second: bool = False) -> Iterator[Process]:
        """A command with default settings, on the worker's core or the spare one."""
        variables = {
            "SHELFMATCH_KAFKA_BOOTSTRAP": self.bootstrap,
            "SHELFMATCH_REDIS_URL": self.redis_url,
            "SHELFMATCH_NAMESPACE": cluster.settings.namespace,
        }
        with Process(command, self.spare_core if second else self.worker_core, variables) as process:
            try:
                yield process
            finally:
                process.terminate()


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
        yield Rig(kafka.bootstrap, redis.url, worker_core, others[-1])


def check_running(worker: subprocess.Popen[bytes]) -> None:
    if worker.poll() is not None:
        sys.exit(f"error: the worker ended with status {worker.returncode}")
