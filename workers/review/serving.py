"""Running the page beside its feed."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from waitress import create_server

from workers.review.app import MAX_REQUEST_BYTES, create_app
from workers.review.desk import Desk
from workers.review.guards import Access

THREADS = 8


@contextmanager
def serving(desk: Desk, access: Access, listener: socket.socket) -> Iterator[str]:
    """Serves from other threads for the length of the block, and yields the page's address."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever two requests meet.
    app = create_app(desk, access)
    server = create_server(app, sockets=[listener], threads=THREADS, max_request_body_size=MAX_REQUEST_BYTES)
    threading.Thread(target=server.run, name="review", daemon=True).start()
    host = {"0.0.0.0": "localhost", "::": "localhost"}.get(access.host, access.host)
    try:
        yield f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    finally:
        server.task_dispatcher.shutdown()  # Lets a verdict that is being saved finish.
