"""One supervised worker, seen from both sides.

A child is told to stop by the closing of its standard input. That also happens when the supervisor
is killed, and unlike a signal it cannot be mistaken for a second Ctrl-C.
"""

import logging
import os
import socket
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

HOST = "127.0.0.1"
REPLY_SECONDS = 3
FIRST_PAUSE_SECONDS = 1
LONGEST_PAUSE_SECONDS = 60


class Child:
    """A place for one worker process. Its id outlives the process, so a restart ends any open transaction."""

    def __init__(self, number: int, command: Sequence[str], worker_id: str) -> None:
        self.number = number
        self.restarts = 0
        self._command = [*command, f"--supervised-as={number}", f"--worker-id={worker_id}-{number}"]
        self._pause = 0
        self._restart_at: float | None = None
        self._start()

    @property
    def exit_status(self) -> int | None:
        """None while it runs; minus the signal that ended it."""
        return self._process.poll()

    @property
    def awaits_restart(self) -> bool:
        return self._restart_at is not None

    def plan_restart(self) -> int:
        """The seconds until it starts again, which double while it keeps dying young."""
        now = time.monotonic()
        died_young = now - self._started_at < LONGEST_PAUSE_SECONDS
        self._pause = min(max(2 * self._pause * died_young, FIRST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)
        self._restart_at = now + self._pause
        return self._pause

    def restart_if_due(self) -> None:
        if self._restart_at is not None and time.monotonic() >= self._restart_at:
            self.ask_to_stop()
            self._start()
            self._restart_at = None
            self.restarts += 1

    def ask_to_stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()

    def wait_or_kill(self, deadline: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(max(0.0, deadline - time.monotonic()))
        self._process.kill()
        self._process.wait()

    def get(self, path: str) -> tuple[bool, str] | None:
        """Whether a page of its port says OK, and its text. None if it does not answer."""
        connection = HTTPConnection(HOST, self._port, timeout=REPLY_SECONDS)
        try:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status == HTTPStatus.OK, response.read().decode()
        except (OSError, HTTPException):
            return None
        finally:
            connection.close()

    def _start(self) -> None:
        with socket.create_server((HOST, 0)) as spare:
            self._port = spare.getsockname()[1]
        # Of two flags with one name the last wins, and any flag wins over a variable.
        flags = ["--processes=1", f"--metrics-host={HOST}", f"--metrics-port={self._port}"]
        self._process = subprocess.Popen([*self._command, *flags], stdin=subprocess.PIPE)
        self._started_at = time.monotonic()


def obey_supervisor(number: int, stop: threading.Event) -> None:
    """In a child: sets `stop` when the supervisor says so or dies, and names the child in its log."""

    def watch() -> None:
        os.read(0, 1)
        stop.set()

    def name_child(record: logging.LogRecord) -> bool:
        record.child = number
        return True

    threading.Thread(target=watch, name="supervisor", daemon=True).start()
    for handler in logging.getLogger().handlers:
        handler.addFilter(name_child)
