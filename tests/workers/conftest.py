import shlex
import sys

import pytest

from workers.cli import main


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a command in this process, which has the compiled code loaded, and gives stdout and stderr."""
    monkeypatch.setattr("logging.basicConfig", lambda **settings: None)  # Leaves pytest its handlers.

    def run(command, status=0):
        monkeypatch.setattr(sys, "argv", ["shelfmatch", *shlex.split(command)])
        with pytest.raises(SystemExit) as exited:
            main()
        output = capsys.readouterr()
        assert exited.value.code == status, output.err
        return output

    return run
