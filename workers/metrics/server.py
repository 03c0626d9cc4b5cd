"""The worker's HTTP port: /metrics, /healthz and /readyz."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import ThreadingHTTPServer
from socket import AF_INET, AF_INET6

from prometheus_client import CollectorRegistry, MetricsHandler

from matching import ShelfmatchError

Probe = Callable[[], str | None]
"""Says what is wrong, or None if nothing is."""


@contextmanager
def serving(host: str, port: int, metrics: CollectorRegistry, probes: Mapping[str, Probe]) -> Iterator[int]:
    """Serves from other threads for the length of the block, and yields the port."""

    class Handler(MetricsHandler):
        registry = metrics
        timeout = 10

        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            if path == "/metrics":
                super().do_GET()
            elif path not in probes:
                self._reply(HTTPStatus.NOT_FOUND, f"try /metrics, {', '.join(probes)}")
            elif problem := probes[path]():
                self._reply(HTTPStatus.SERVICE_UNAVAILABLE, problem)
            else:
                self._reply(HTTPStatus.OK, "ok")

        def _reply(self, status: HTTPStatus, text: str) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            self.wfile.write(f"{text}\n".encode())

    class Server(ThreadingHTTPServer):
        address_family = AF_INET6 if ":" in host else AF_INET

    try:
        server = Server((host, port), Handler)
    except OSError as error:
        raise ShelfmatchError(
            f"cannot serve metrics on {host}:{port}: {error.strerror}; "
            "choose another with --metrics-port or --metrics-host"
        ) from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.1,), name="http", daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
