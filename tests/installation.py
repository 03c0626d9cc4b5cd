"""One installation of shelfmatch on real servers, as the streaming tests drive it."""

import json
import os
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

from deploy.stack import free_port
from matching import Catalog, Matcher, Product
from matching.messages import event_key
from workers.catalog.loading import load_catalog
from workers.kafka.cluster import Cluster
from workers.kafka.reader import read_partition, settled_ends
from workers.kafka.topics import create_topics
from workers.kafka.writer import Writer
from workers.settings import Settings, WorkerSettings
from workers.stream.worker import Worker

# Generous, since a first run compiles the matcher. No test passes or fails by its speed.
PATIENCE_SECONDS = 120

CAMERA = Product("camera", "Canon EOS R50 mirrorless camera body black", category="Cameras")
KETTLE = Product("kettle", "Bosch TWK8613P Styline kettle 1.5 l", category="Kitchen")
DRILL = Product("drill", "Makita DHP484Z brushless combi drill 18 V", category="Tools")
FILLERS = [Product(f"filler-{n}", f"Norvik NV{n}40 shelf bracket", category="Tools") for n in range(1, 11)]
PRODUCTS = [CAMERA, KETTLE, DRILL, *FILLERS]


def eventually(condition, seconds=PATIENCE_SECONDS):
    """Waits until `condition()` is true, and returns what it gave."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return result


def http_get(port, path):
    """The status and the body, or (None, "") if nothing listens."""
    try:
        with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}", timeout=30) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as reply:
        return reply.code, reply.read().decode()
    except OSError:
        return None, ""


def failing_on(is_fatal):
    """A kind of matcher that raises on any batch with such a listing."""

    class Failing(Matcher):
        def match(self, listings, verdicts=None):
            if any(map(is_fatal, listings)):
                raise ZeroDivisionError("a fault in the matcher")
            return super().match(listings, verdicts)

    return Failing


class WorkerThread:
    def __init__(self, worker):
        self.worker = worker
        self._stop = threading.Event()
        self.outcome = ThreadPoolExecutor(1).submit(worker.run, self._stop)

    def metric(self, name, **labels):
        return self.worker.metrics.registry.get_sample_value(f"shelfmatch_{name}", labels)

    def ready(self):
        if self.outcome.done():
            self.outcome.result()
        return self.worker.readiness() is None

    def holds(self, version):
        return self.ready() and self.metric("catalog_version") >= version

    def stop(self):
        self._stop.set()
        self.outcome.exception(PATIENCE_SECONDS)


class WorkerProcess(subprocess.Popen):
    def __init__(self, command, env, folder):
        self.port = free_port()
        self.log = folder / f"worker-{self.port}.log"
        with self.log.open("w") as log:
            super().__init__([*command, "--metrics-port", str(self.port)], env=env, stdout=log, stderr=log)

    def ready(self):
        assert self.poll() is None, self.log.read_text()
        return http_get(self.port, "/readyz")[0] == 200


class Installation(ExitStack):
    """Closing it stops every worker that it started."""

    def __init__(self, kafka, redis_server, namespace, folder, partitions):
        super().__init__()
        self.folder = folder
        self.settings = Settings(kafka.bootstrap, redis_url=redis_server.url, namespace=namespace)
        self.topics = self.settings.topics
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("SHELFMATCH_")}
        self.env |= {
            "SHELFMATCH_KAFKA_BOOTSTRAP": kafka.bootstrap,
            "SHELFMATCH_REDIS_URL": redis_server.url,
            "SHELFMATCH_NAMESPACE": namespace,
        }
        self.cluster = Cluster(self.settings)
        self._writers = {}
        if partitions:
            create_topics(self.cluster, partitions)

    def command(self, *arguments, status=0):
        command = [sys.executable, "-m", "workers", *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        assert done.returncode == status, done.stderr
        return done

    def spawn_worker(self, *arguments, program=("-m", "workers")):
        command = [sys.executable, *program, "worker", *map(str, arguments)]
        process = self.enter_context(WorkerProcess(command, self.env, self.folder))
        self.callback(process.kill)
        return process

    def start_worker(self, *, matcher_for=Matcher, properties=(), wait=True, **options):
        settings = replace(self.settings, kafka_property=tuple(properties))
        worker = Worker(settings, WorkerSettings(metrics_port=0, **options), matcher_for=matcher_for)
        running = WorkerThread(worker)
        self.callback(running.stop)
        if wait:
            eventually(running.ready)
        return running

    def load(self, products=PRODUCTS):
        """Returns the catalog's version."""
        return load_catalog(self.cluster, Catalog(products), force=True).version

    def writer(self, topic):
        if topic not in self._writers:
            self._writers[topic] = Writer(self.cluster, topic, {"message.max.bytes": 2_000_000})
        return self._writers[topic]

    def send(self, topic, key, value, **more):
        self.writer(topic).send(key, value, **more)
        self.writer(topic).flush()

    def scrape(self, listing_id, title, seller="shop", **fields):
        listing = {"id": listing_id, "seller": seller, "title": title, **fields}
        self.send(self.topics.listings, event_key(seller, listing_id), json.dumps(listing).encode())

    def read(self, topic):
        """The committed records, in order within each partition."""
        ends = settled_ends(self.cluster, topic, PATIENCE_SECONDS)
        return [m for p, end in ends.items() if end for m in read_partition(self.cluster, topic, p, end)]

    def is_drained(self):
        partitions = self.cluster.partitions(self.topics.listings)
        return self.cluster.answered(partitions) == self.cluster.ends(self.topics.listings, partitions)

    def events(self):
        """Every event, once the workers have answered everything sent so far."""
        eventually(self.is_drained)
        return [json.loads(message.value()) for message in self.read(self.topics.matches)]

    def current(self):
        """The newest event of each listing, by its id."""
        return {event["listing_id"]: event for event in self.events()}

    def dead_letters(self):
        eventually(self.is_drained)
        return [json.loads(message.value()) for message in self.read(self.topics.dead_letters)]
