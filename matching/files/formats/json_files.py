"""Reading JSON Lines and JSON documents."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from types import SimpleNamespace
from typing import IO, Any

import ijson

from matching.errors import InputError
from matching.files.columns import Columns, Layout
from matching.files.formats.tables import Row
from matching.files.options import ReadOptions
from matching.messages.objects import as_object, decode_object


def json_lines_rows(lines: Iterable[str], layout: Layout, options: ReadOptions) -> Iterator[Row]:
    records = ((number, line.encode()) for number, line in enumerate(lines, 1) if line.strip())
    return _rows(records, decode_object, layout, options)


def json_document_rows(text: IO[str], is_array: bool, layout: Layout, options: ReadOptions) -> Iterator[Row]:
    """The records of an array, of objects that follow one another, or of an object's only list."""
    stream = SimpleNamespace(read=lambda size: text.read(size).encode())  # ijson reads UTF-8 alone.
    values = ijson.items(stream, "item" if is_array else "", use_float=True, multiple_values=True)
    if not is_array:
        values = (record for value in values for record in _unwrapped(value, layout, options))
    number = 0
    try:
        for row in _rows(enumerate(values, 1), as_object, layout, options):
            number = row.number
            yield row
    except ijson.JSONError as error:
        cause = " ".join(str(error).partition("(right here)")[0].split())
        raise InputError(f"not valid JSON at record {number + 1:,} ({cause}); correct it there") from None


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
