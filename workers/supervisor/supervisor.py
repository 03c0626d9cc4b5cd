"""Starts the children, restarts those that die, and answers the platform's probes for all of them."""

import logging
import threading
import time
from collections.abc import Sequence

from prometheus_client import CollectorRegistry

from matching import InputError, ShelfmatchError
from workers.metrics.server import serving
from workers.settings import WorkerSettings
from workers.supervisor.child import Child
from workers.supervisor.metrics import ChildMetrics, ask_all

log = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.2
STOP_SECONDS = 30
UNUSABLE_INPUT = 2


class Supervisor:
    """`command` runs one worker. Each child gets an id and a port of its own added to it."""

    def __init__(self, command: Sequence[str], processes: int, options: WorkerSettings) -> None:
        self._command = command
        self._processes = processes
        self._options = options
        self._children: list[Child] = []
        self._has_worked = False

    def run(self, stop: threading.Event) -> None:
        """Blocks until `stop` is set and the children have finished.

        Raises if a child fails before any has been ready: the settings are wrong, and restarts would hide it.
        """
        options = self._options
        registry = CollectorRegistry()
        registry.register(ChildMetrics(self._children))
        probes = {"/healthz": self.health, "/readyz": self.readiness}
        with serving(options.metrics_host, options.metrics_port, registry, probes) as port:
            log.info(
                "serving all %d processes' metrics on %s:%d", self._processes, options.metrics_host, port
            )
            worker_id = options.instance_name()
            try:
                for number in range(self._processes):
                    self._children.append(Child(number, self._command, worker_id))
                while not stop.wait(LOOK_EVERY_SECONDS):
                    for child in self._children:
                        self._look_after(child)
            finally:
                self._stop_children()

    def health(self) -> str | None:
        """Unhealthy when a child is stuck. One that is dead is being seen to."""
        return self._problems("/healthz", no_answer=None)

    def readiness(self) -> str | None:
        """Ready when every child is."""
        if len(self._children) < self._processes:
            return "starting"
        return self._problems("/readyz", no_answer="not answering")

    def _problems(self, path: str, no_answer: str | None) -> str | None:
        problems = []
        for number, reply in enumerate(ask_all(self._children, path)):
            ok, text = reply or (no_answer is None, no_answer or "")
            if not ok:
                problems.append(f"process {number}: {text.strip()}")
        return "\n".join(problems) or None

    def _look_after(self, child: Child) -> None:
        status = child.exit_status
        if status is None:
            if not self._has_worked and (reply := child.get("/readyz")):
                self._has_worked = reply[0]
        elif child.awaits_restart:
            child.restart_if_due()
        elif status > 0 and not self._has_worked:
            error = InputError if status == UNUSABLE_INPUT else ShelfmatchError
            raise error(f"process {child.number} could not start; its own message above says why")
        else:
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            log.warning("process %d %s, and starts again in %d s", child.number, how, child.plan_restart())

    def _stop_children(self) -> None:
        deadline = time.monotonic() + STOP_SECONDS
        for child in self._children:
            child.ask_to_stop()
        for child in self._children:
            child.wait_or_kill(deadline)
