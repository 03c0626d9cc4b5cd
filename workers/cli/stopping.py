"""Ending a command on SIGTERM as on Ctrl-C."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)


@contextmanager
def unwind_on_sigterm() -> Iterator[None]:
    """Python's default ends the process at once, which leaves the draft of an output file behind."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def stop_on_signal() -> threading.Event:
    """The first signal only sets the flag, since an exception could lose a batch. A second one kills."""
    stop = threading.Event()

    def handle(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        stop.set()

    for number in STOP_SIGNALS:
        signal.signal(number, handle)
    return stop
