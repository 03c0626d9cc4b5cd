"""Someone at the review page, over plain HTTP, with a stopwatch."""

import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import unescape
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.rig import PATIENCE_SECONDS, check_running


class Reviewer:
    def __init__(self, port: int) -> None:
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self._address = f"http://127.0.0.1:{port}/"
        self._browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def get(self, **query: str) -> str:
        with self._browser.open(f"{self._address}?{urlencode(query)}") as reply:
            return str(reply.read().decode())

    def post(self, form: dict[str, str]) -> str:
        with self._browser.open(self._address, urlencode(form).encode()) as reply:
            return str(reply.read().decode())

    def next_form(self) -> dict[str, str]:
        """Opens the next listing, and returns the fields that a decision about it must carry."""
        fields = re.findall(r'"hidden" name="(\w+)" value="(.*?)"', self.get())
        return {name: unescape(value) for name, value in fields}

    def wait_for(self, text: str, server: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            check_running(server)
            with suppress(OSError):
                if text in self.get():
                    return
            time.sleep(0.1)
        sys.exit(f"error: the review page never showed {text!r}")

    @contextmanager
    def timing(self, what: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds[what].append(time.perf_counter() - started)
