"""The record that stands in for a message which is not a usable listing."""

import base64
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from matching import InputError
from matching.messages import Refusal, Source, UnusableRecordError
from workers.kafka.cluster import MAX_MESSAGE_BYTES

SCHEMA = 1
# JSON spends up to six bytes on one, and the letter must still fit in a message.
CUT_TO_BYTES = 100_000
MAX_KEY_BYTES = 10_000
MAX_DETAIL = 500


class DeadLetter(Struct, frozen=True):
    schema: int
    reason: Refusal
    detail: str
    topic: str
    partition: int
    offset: int
    received_at: datetime
    key: str | None
    size: int
    """Of the whole payload, in bytes."""
    cut: bool
    encoding: Literal["utf-8", "base64"]
    payload: str | None
    """Null for a tombstone."""

    def original(self) -> bytes | None:
        """The payload as it came, or its start if it was cut."""
        if self.payload is None:
            return None
        return self.payload.encode() if self.encoding == "utf-8" else base64.b64decode(self.payload)


class Refused(Struct, frozen=True):
    """A message on its way to the dead letters."""

    problem: UnusableRecordError
    source: Source
    received_at: datetime
    key: bytes | None
    payload: bytes | None


def encode_dead_letter(topic: str, refused: Refused) -> tuple[bytes | None, bytes]:
    """A key and a value that always fit in a Kafka message."""
    key = refused.key and refused.key[:MAX_KEY_BYTES]
    payload = refused.payload

    def encode(kept: bytes | None) -> bytes:
        encoding, text = _as_text(kept)
        letter = DeadLetter(
            schema=SCHEMA,
            reason=refused.problem.reason,
            detail=str(refused.problem)[:MAX_DETAIL].encode(errors="replace").decode(),
            topic=topic,
            partition=refused.source.partition,
            offset=refused.source.offset,
            received_at=refused.received_at,
            key=None if key is None else key.decode(errors="replace"),
            size=len(payload or b""),
            cut=kept != payload,
            encoding=encoding,
            payload=text,
        )
        return msgspec.json.encode(letter)

    value = encode(payload)
    if payload and len(value) > MAX_MESSAGE_BYTES - 2 * MAX_KEY_BYTES:
        value = encode(payload[:CUT_TO_BYTES])
    return key, value


def decode_dead_letter(value: bytes) -> DeadLetter:
    try:
        letter = msgspec.json.decode(value, type=DeadLetter)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a dead letter that this shelfmatch can read: {error}") from None
    if letter.schema > SCHEMA:
        raise InputError(f"a dead letter has schema {letter.schema}, newer than {SCHEMA}; upgrade shelfmatch")
    return letter


def _as_text(payload: bytes | None) -> tuple[Literal["utf-8", "base64"], str | None]:
    if payload is None:
        return "utf-8", None
    try:
        return "utf-8", payload.decode()
    except UnicodeDecodeError:
        return "base64", base64.b64encode(payload).decode()
