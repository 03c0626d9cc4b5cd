import json
import subprocess
import sys

SCRIPT = """
import logging
from workers.logs import configure_logging
configure_logging(service={service})
logging.getLogger("some.library").info("chatter")
try:
    raise ValueError("\\x1b[2J")
except ValueError:
    logging.getLogger("workers.x").exception("bad title %s", "a\\x1b[31m\\nb\\x9b", extra=dict(offset=7))
"""


def logged(service):
    command = [sys.executable, "-c", SCRIPT.format(service=service)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_a_service_off_a_terminal_logs_one_json_object_a_line():
    [line] = logged(service=True).splitlines()
    entry = json.loads(line)
    assert line.isprintable()
    assert (entry["level"], entry["message"], entry["offset"]) == ("error", "bad title a\x1b[31m\nb\x9b", 7)
    assert "ValueError" in entry["exception"]


def test_readable_logs_spell_out_escape_codes():
    first, *traceback = logged(service=False).splitlines()
    assert first == r"bad title a\x1b[31m\nb\x9b offset=7"
    assert traceback[-1] == r"ValueError: \x1b[2J"
