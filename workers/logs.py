"""Logs on stderr: plain sentences for commands, and one JSON object a line for an unattended service."""

import json
import logging
import sys
from datetime import UTC, datetime

from workers.terminal import printable

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def _details(record: logging.LogRecord) -> dict[str, object]:
    """What the caller passed as `extra`."""
    return {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **_details(record),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


class ReadableFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        details = "".join(f" {name}={value}" for name, value in _details(record).items())
        return printable(super().formatMessage(record) + details)

    def format(self, record: logging.LogRecord) -> str:
        # Only a traceback has several lines by now, and it can quote scraped text too.
        return "\n".join(map(printable, super().format(record).split("\n")))


class _StderrHandler(logging.Handler):
    """Looks `sys.stderr` up for each record, since a progress bar replaces it while it is drawn."""

    def emit(self, record: logging.LogRecord) -> None:
        try:
            print(self.format(record), file=sys.stderr, flush=True)
        except Exception:
            self.handleError(record)


def configure_logging(*, service: bool = False, level: str = "INFO") -> None:
    """Replaces any earlier set-up. `level` is for our own loggers; libraries only get to warn."""
    handler = _StderrHandler()
    if not service:
        handler.setFormatter(ReadableFormatter())
    elif sys.stderr.isatty():
        handler.setFormatter(ReadableFormatter("%(asctime)s %(levelname)-7s %(message)s", "%H:%M:%S"))
    else:
        handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("matching", "workers"):
        logging.getLogger(package).setLevel(level.upper())
