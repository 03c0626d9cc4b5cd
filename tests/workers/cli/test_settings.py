import re
from pathlib import Path

from typer.main import get_command

from workers.cli import app


def test_each_option_of_the_worker_has_its_variable_and_is_in_the_docs():
    page = (Path(__file__).parents[3] / "docs/settings.md").read_text()
    documented = set(re.findall(r"`(--[a-z-]+)`", page))
    commands = get_command(app).commands
    options = [option for name in ("worker", "init") for option in commands[name].params if not option.hidden]

    assert {option.opts[0] for option in options} == documented
    for option in options:
        assert option.envvar == "SHELFMATCH_" + option.opts[0][2:].upper().replace("-", "_")
