"""JSON objects from outside, made safe to pass on inside an event."""

import json
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from matching.messages.limits import MAX_DEPTH, MAX_RECORD_BYTES, UnusableRecordError

_SURROGATE = re.compile("[\ud800-\udfff]")
_SCALARS = frozenset([str, int, float, bool, type(None)])
_TOO_DEEP = f"the JSON is nested more than {MAX_DEPTH} levels deep; flatten it"


def decode_object(payload: bytes) -> dict[str, Any]:
    """The fields of a JSON object.

    Python writes a missing number as NaN, and JavaScript cuts emoji in half. Neither is strict JSON, but
    a flaw in one field must not cost the record, so this is the standard library's forgiving parser.
    """
    if len(payload) > MAX_RECORD_BYTES:
        raise too_large(payload)
    if not payload.strip():
        raise UnusableRecordError("empty", "the message is empty; send a JSON object")
    try:
        fields = json.loads(payload.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UnusableRecordError("invalid_utf8", f"byte {error.start} is not UTF-8; send UTF-8") from None
    except RecursionError:
        raise UnusableRecordError("too_deep", _TOO_DEEP) from None
    except ValueError as error:
        cause = (
            f"{error.msg} at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
        )
        raise UnusableRecordError("invalid_json", f"not valid JSON: {cause}") from None
    return as_object(fields)


def as_object(value: object) -> dict[str, Any]:
    """Refuses a parsed JSON value that is not an object, or is nested too deeply."""
    if not isinstance(value, dict):
        raise UnusableRecordError("not_an_object", "the JSON is not an object; send one {...} a record")
    if _SCALARS.issuperset(map(type, value.values())):
        return value
    level: list[Any] = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
        if not level:
            return value
    raise UnusableRecordError("too_deep", _TOO_DEEP)


def encode_object(fields: Mapping[str, object]) -> bytes:
    """Strict JSON on one line: NaN becomes null, and half a character becomes U+FFFD."""
    try:
        payload = msgspec.json.encode(fields, enc_hook=str)
    except UnicodeEncodeError:
        mended = whole_characters(json.dumps(dict(fields), ensure_ascii=False, default=str))
        payload = msgspec.json.encode(json.loads(mended))
    if len(payload) > MAX_RECORD_BYTES:
        raise too_large(payload)
    return payload


def whole_characters(text: str) -> str:
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def too_large(payload: bytes) -> UnusableRecordError:
    return UnusableRecordError(
        "too_large",
        f"the record has {len(payload):,} bytes and the limit is {MAX_RECORD_BYTES:,}; "
        "leave out page sources and images",
    )
