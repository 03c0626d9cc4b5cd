"""`shelfmatch schema`: the messages' JSON Schemas."""

import json
from typing import Annotated, Literal

import typer


def schema(message: Annotated[Literal["listing", "product", "event"], typer.Argument()]) -> None:
    """Print the JSON Schema of a message."""
    from matching.messages.schemas import message_schemas

    print(json.dumps(message_schemas()[message], indent=2))
