"""The life of one server process: start, wait until it answers, stop, start again."""

import random
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self

HOST = "127.0.0.1"
START_SECONDS = 120
STOP_SECONDS = 30
# Below the ports that systems lend to outgoing connections, so none is taken while a server restarts.
SPARE_PORTS = range(20_000, 32_000)


class StartFailed(Exception):
    """The server exited, or did not answer in time."""


def free_port(preferred: int | None = None) -> int:
    """The preferred port if nothing listens on it, else another."""
    port = preferred or random.SystemRandom().choice(SPARE_PORTS)
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError:
            return free_port()
    return port


class Server(ABC):
    """A server that keeps its settings, data and log in one folder.

    `start` after `stop` or `kill` brings it back on the same port with the same data.
    As a context manager it runs for the length of the block.
    """

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self.folder = folder.resolve()
        self.port = free_port(port)
        self.address = f"{HOST}:{self.port}"
        self.log = self.folder / "server.log"
        self._process: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def prepare(self) -> list[str]:
        """Writes the settings and returns the command line, which names the folder."""

    @abstractmethod
    def answers(self) -> bool:
        """Whether the server is ready for clients. May block for a few seconds."""

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def pid(self) -> int:
        assert self._process, "the server was never started"
        return self._process.pid

    def start(self, *, detach: bool = False) -> Self:
        """Blocks until the server answers. A detached one outlives the terminal."""
        if self.running:
            return self
        self.folder.mkdir(parents=True, exist_ok=True)
        command = self.prepare()
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=detach
            )
        try:
            self._wait_until_it_answers()
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self) -> None:
        """A clean shutdown, forced if it takes too long."""
        try:
            self._end(signal.SIGTERM)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self) -> None:
        """A crash."""
        self._end(signal.SIGKILL)

    def restart(self) -> None:
        self.stop()
        self.start()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.kill()

    def _end(self, how: signal.Signals) -> None:
        if self._process:
            self._process.send_signal(how)
            self._process.wait(STOP_SECONDS)

    def _wait_until_it_answers(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not (self._listens() and self.answers()):
            if not self.running or time.monotonic() > deadline:
                raise StartFailed(f"{type(self).__name__} did not start: {self.log} says why")
            time.sleep(0.05)

    def _listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0
