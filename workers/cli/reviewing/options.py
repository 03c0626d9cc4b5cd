"""Options that the reviewing commands share."""

import getpass
from pathlib import Path
from typing import Annotated

import typer

StoreOption = Annotated[
    Path | None,
    typer.Option(
        "--verdicts", metavar="FILE", help="Keep the verdicts in this file, and not in the Kafka topic."
    ),
]
ReviewerOption = Annotated[
    str | None,
    typer.Option(
        "--by",
        envvar="SHELFMATCH_REVIEWER",
        metavar="NAME",
        help="Who decides. If not given: your login name.",
    ),
]


def reviewer_name(given: str | None) -> str:
    try:
        return given or getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"
