"""Work that goes on beside the worker's loop."""

import logging
import threading
import time
from collections.abc import Callable

STOP_SECONDS = 2.0
REPEAT_WARNING_SECONDS = 30.0


class Background:
    """Threads that each repeat one step, for the length of a `with` block.

    A step handles what can heal; anything else ends the worker.
    """

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._last_steps: list[Callable[[], None]] = []
        self._failure: BaseException | None = None

    def repeat(self, name: str, step: Callable[[], None], *, every: float) -> None:
        self._threads.append(threading.Thread(target=self._run, args=(step, every), name=name, daemon=True))

    def afterwards(self, step: Callable[[], None]) -> None:
        self._last_steps.append(step)

    def check(self) -> None:
        """Raises what a step raised."""
        if self._failure:
            raise self._failure

    def __enter__(self) -> None:
        for thread in self._threads:
            thread.start()

    def __exit__(self, *_: object) -> None:
        """Waits briefly for the steps. A long one, such as building an index, is abandoned."""
        self._stopping.set()
        deadline = time.monotonic() + STOP_SECONDS
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))
        for step in self._last_steps:
            step()

    def _run(self, step: Callable[[], None], every: float) -> None:
        try:
            step()
            while not self._stopping.wait(every):
                step()
        except BaseException as failure:
            self._failure = failure


class Reminder:
    """Warns of a lasting trouble when it starts, and then only now and again."""

    def __init__(self, log: logging.Logger) -> None:
        self._log = log
        self._said: dict[str, float] = {}

    def warn(self, message: str, *, about: str | None = None) -> None:
        """Messages `about` the same thing count as repeats, however their details differ."""
        now = time.monotonic()
        self._said = {said: at for said, at in self._said.items() if now - at < REPEAT_WARNING_SECONDS}
        if (about or message) not in self._said:
            self._said = {**self._said, about or message: now}
            self._log.warning("%s", message)

    def forget(self) -> None:
        self._said = {}
