"""How large a record may be, and the closed set of reasons for refusing one."""

from typing import Literal

from matching.errors import InputError

MAX_RECORD_BYTES = 900_000
"""Leaves room for the rest of the event within Kafka's default of 1,000,000 bytes a message."""
MAX_DEPTH = 50
"""Keeps the event within the 64 levels that the strictest common JSON parsers accept."""
MAX_TEXT = 4096
"""Characters in any field that is read, except `description`."""

Refusal = Literal[
    "empty",
    "too_large",
    "invalid_utf8",
    "invalid_json",
    "too_deep",
    "not_an_object",
    "no_title",
    "no_id",
    "field_too_long",
    "bad_tombstone",
    "bad_request",
    "matcher_error",
]


class UnusableRecordError(InputError):
    """A message or row is not a usable listing or product. `reason` goes into its dead letter."""

    def __init__(self, reason: Refusal, message: str) -> None:
        super().__init__(message)
        self.reason = reason
