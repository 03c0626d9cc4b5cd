"""The `shelfmatch` command.

Command modules import `matching`, Kafka and Redis inside their functions, so that `--help` stays quick.
"""

import sys

from workers.cli.app import app
from workers.terminal import say

__all__ = ["app", "main"]


def main() -> None:
    """Runs a command, and turns an error that the user can act on into one line and an exit status."""
    try:
        app(prog_name="shelfmatch")  # Typer itself ends quietly on Ctrl-C and on a closed pipe.
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        sys.exit(1)
    except Exception as error:
        from matching import InputError, ShelfmatchError

        if not isinstance(error, ShelfmatchError):
            raise
        say(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
