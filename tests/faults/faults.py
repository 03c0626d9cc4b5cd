"""The things that go wrong. Each leaves the servers running, and workers to carry on."""

import signal
import subprocess
import sys
import time

from tests.installation import eventually

PARTITIONS = 6
SESSION_SECONDS = 3
TRANSACTION_SECONDS = 4
# Small batches, so that a worker is inside a transaction for much of its time.
WORKER_OPTIONS = [
    "--batch-size=200",
    "--batch-wait-ms=5",
    f"--kafka-property=session.timeout.ms={SESSION_SECONDS * 1000}",
    "--kafka-property=heartbeat.interval.ms=500",
    f"--kafka-property=transaction.timeout.ms={TRANSACTION_SECONDS * 1000}",
]


class Faults:
    def __init__(self, site, kafka, redis_server, chance, program=("-m", "workers")):
        self._site, self._kafka, self._redis = site, kafka, redis_server
        self._chance, self._program = chance, program
        self.workers = []

    def add_worker(self):
        self.workers.append(self._site.spawn_worker(*WORKER_OPTIONS, program=self._program))

    def wait_until_ready(self):
        for worker in self.workers:
            eventually(worker.ready)

    def kill_a_worker(self):
        self._take_a_worker().kill()
        self.add_worker()

    def kill_every_worker(self):
        """Not before they have published something."""
        eventually(
            lambda: any(self._site.cluster.ends(self._site.topics.matches, range(PARTITIONS)).values())
        )
        for worker in self.workers:
            worker.kill()
        self.workers = []
        self.add_worker()

    def freeze_a_worker(self):
        worker = self._chance.choice(self.workers)
        worker.send_signal(signal.SIGSTOP)
        time.sleep(max(SESSION_SECONDS, TRANSACTION_SECONDS) + self._chance.uniform(1, 2))
        worker.send_signal(signal.SIGCONT)

    def join_and_leave(self):
        leaving = self._take_a_worker()
        self.add_worker()
        self.wait_until_ready()
        leaving.terminate()
        assert leaving.wait(60) == 0, leaving.log.read_text()

    def restart_the_broker(self):
        self._chance.choice([self._kafka.stop, self._kafka.kill])()
        self._kafka.start()

    def stop_redis(self):
        """It comes back from its snapshot, which holds an older catalog. A new worker meets both states."""
        self._redis.kill()
        self.kill_a_worker()
        time.sleep(self._chance.uniform(2, 4))
        self._redis.start()

    def flush_redis(self):
        self._redis.client().flushall()
        self.kill_a_worker()

    def make_redis_evict(self):
        client = self._redis.client()
        client.config_set("maxmemory-policy", "allkeys-lru", "maxmemory", 1)
        self.kill_a_worker()
        time.sleep(self._chance.uniform(2, 4))
        assert client.info()["evicted_keys"]
        client.config_set("maxmemory", 0)

    def kill_a_catalog_load(self):
        topic = self._site.topics.catalog
        written = self._site.cluster.written_ends(topic, [0])[0]
        load = subprocess.run([sys.executable, "-m", "tests.faults.killed_load"], env=self._site.env)
        assert load.returncode == -signal.SIGKILL
        assert self._site.cluster.written_ends(topic, [0])[0] > written + 100
        self.flush_redis()  # The rebuild must read past, or stop short of, what the load left.

    def _take_a_worker(self):
        return self.workers.pop(self._chance.randrange(len(self.workers)))


EVERY_FAULT = [
    Faults.kill_a_worker,
    Faults.freeze_a_worker,
    Faults.join_and_leave,
    Faults.restart_the_broker,
    Faults.stop_redis,
    Faults.flush_redis,
    Faults.make_redis_evict,
    Faults.kill_a_catalog_load,
]
