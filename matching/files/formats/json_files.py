"""Reading JSON Lines and JSON documents."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import IO, Any

from matching.errors import InputError
from matching.files.columns import Columns, Layout
from matching.files.formats.tables import Row
from matching.files.options import ReadOptions
from matching.messages.objects import as_object, decode_object

_BETWEEN_VALUES = re.compile(r"([\s,\[\]]*)")
_PIECE = 65_536
_LONGEST_WORD = 32


def json_lines_rows(lines: Iterable[str], layout: Layout, options: ReadOptions) -> Iterator[Row]:
    records = ((number, line.encode()) for number, line in enumerate(lines, 1) if line.strip())
    return _rows(records, decode_object, layout, options)


def json_document_rows(text: IO[str], is_array: bool, layout: Layout, options: ReadOptions) -> Iterator[Row]:
    """The records of an array, of objects that follow one another, or of an object's only list."""
    values = _values(text)
    if not is_array:
        values = (record for value in values for record in _unwrapped(value, layout, options))
    number = 0
    try:
        for row in _rows(enumerate(values, 1), as_object, layout, options):
            number = row.number
            yield row
    except UnicodeError:
        raise
    except (ValueError, RecursionError) as error:
        cause = _describe(error) if isinstance(error, json.JSONDecodeError) else "too deep or too long"
        raise InputError(f"not valid JSON at record {number + 1:,} ({cause}); correct it there") from None


def _values(text: IO[str]) -> Iterator[object]:
    """Each value that only arrays enclose, read a piece at a time. NaN passes, as it does in a message."""
    decode = json.JSONDecoder().raw_decode
    held, at, open_arrays, ended = "", 0, 0, False
    while True:
        [between] = _BETWEEN_VALUES.match(held, at).groups()  # type: ignore[union-attr]
        open_arrays += between.count("[") - between.count("]")
        at += len(between)
        if ended and at == len(held) and not open_arrays:
            return
        # What ends or fails near the end of a piece may do otherwise with the next.
        sure_until = len(held) if ended else len(held) - _LONGEST_WORD
        try:
            value, end = decode(held, at)
        except json.JSONDecodeError as error:
            if ended or (error.pos <= sure_until and not error.msg.startswith("Unterminated string")):
                raise
        else:
            if end <= sure_until:
                at = end
                yield value
                continue
        piece = text.read(max(_PIECE, len(held) - at))
        held, at, ended = held[at:] + piece, 0, not piece


def _describe(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 30]
    return f"{error.msg.removesuffix(' at')} at {rest!r}" if rest.strip() else "the file is cut short"


def _unwrapped(value: object, layout: Layout, options: ReadOptions) -> list[Any]:
    """An API's answer, such as {"count": 2, "products": [...]}, stands for the records in it."""
    if not isinstance(value, dict):
        return [value]
    lists = [
        records
        for records in value.values()
        if isinstance(records, list) and records and isinstance(records[0], dict)
        if not Columns(list(records[0]), layout, options).missing
    ]
    is_record = not Columns(list(value), layout, options).missing
    return lists[0] if len(lists) == 1 and not is_record else [value]


def _rows(
    records: Iterable[tuple[int, Any]],
    read: Callable[[Any], dict[str, Any]],
    layout: Layout,
    options: ReadOptions,
) -> Iterator[Row]:
    @lru_cache(maxsize=256)
    def columns_of(names: tuple[str, ...]) -> Columns:
        columns = Columns(names, layout, options)
        columns.accept()
        return columns

    for number, record in records:
        try:
            fields = read(record)
            yield Row(number, columns_of(tuple(fields)).fields(fields.values()))
        except InputError as error:
            yield Row(number, {}, str(error))
