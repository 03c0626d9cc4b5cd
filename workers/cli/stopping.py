"""Ending a command on SIGTERM as on Ctrl-C."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def unwind_on_sigterm() -> Iterator[None]:
    """Python's default ends the process at once, which leaves the draft of an output file behind."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
