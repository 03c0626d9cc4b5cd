"""Compacted topics that hold one record for each key, such as the catalog."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from confluent_kafka import Message

from matching.errors import InputError, ShelfmatchError
from workers.kafka.reader import header

Record = TypeVar("Record")

# The format of a record's value. Other writers may leave the header out, which means 1.
FORMAT_HEADER = "shelfmatch-format"
FORMAT = 1
# On every record of a load. See `Copier` for why the transaction alone is not enough.
LOAD_HEADER = "shelfmatch-load"
MORE_FOLLOWS = b"more"
LAST = b"last"


class NewerFormat(ShelfmatchError):
    """A record was written by a later release, and guessing at it could delete data."""


@dataclass(frozen=True, slots=True)
class Table(Generic[Record]):
    """One kind of compacted topic, and how to read it."""

    name: str
    record_type: type[Record]
    decode: Callable[[bytes, bytes], Record]
    """From a key and a value. Raises InputError if they are unusable."""
    block: Callable[[Record], str]
    """The name of the cache block that a record belongs to."""
    repeating: tuple[str, ...] = ()
    """Text fields with few values, of which a worker keeps one copy each."""

    def read(self, message: Message) -> Record | InputError | None:
        """The message's record; None for a tombstone; or what is wrong with it."""
        check_format(message)
        value = message.value()
        if value is None:
            return None
        try:
            return self.decode(message.key() or b"", value)
        except InputError as problem:
            return problem


def check_format(message: Message) -> None:
    written = (header(message, FORMAT_HEADER) or b"")[:9]
    if written.isdigit() and int(written) > FORMAT:
        raise NewerFormat(
            f"the topic {message.topic()} has a record in format {int(written)} at offset "
            f"{message.offset()}, and this shelfmatch reads format {FORMAT}; upgrade shelfmatch"
        )


def describe_unusable(message: Message, problem: InputError) -> str:
    key = (message.key() or b"")[:200].decode(errors="replace")
    return (
        f"{message.topic()} offset {message.offset()} is unusable, "
        f"so {key!r} is left out until its next good record: {problem}"
    )


def record_headers(load: bytes | None = None) -> dict[str, bytes]:
    """The headers of a record that shelfmatch writes to a table."""
    return {FORMAT_HEADER: b"%d" % FORMAT, **({LOAD_HEADER: load} if load else {})}


def written_at(message: Message) -> float:
    """The record's time in seconds, kept within reason: writers set it themselves."""
    return min(max(0.0, message.timestamp()[1] / 1000), time.time())
