"""Rows of cells, from delimited text or a workbook, turned into named fields."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from matching.errors import InputError
from matching.files.columns import Columns, Layout
from matching.files.options import ReadOptions
from matching.messages import MAX_RECORD_BYTES

HEAD_ROWS = 50
"""How far down a header is looked for."""
_DELIMITERS = ",;\t|"


class Row(NamedTuple):
    """A record's fields, or why they cannot be told. `number` is the line or row that an editor shows."""

    number: int
    fields: dict[str, Any]
    fault: str | None = None


class Cells(NamedTuple):
    number: int
    cells: Sequence[Any]
    fault: str | None = None


class Header(NamedTuple):
    number: int
    """The row that holds it, or in a file without one the row above the first record."""
    columns: Columns

    @property
    def fitness(self) -> tuple[bool, int, int]:
        return not self.columns.missing, len(self.columns.positions), len(self.columns.header)


def best_header(head: Sequence[Cells], layout: Layout, options: ReadOptions) -> Header:
    """The row that names the most fields, which passes over titles and export details above it."""
    rows = head or [Cells(0, [])]
    headers = (Header(row.number, Columns(list(map(str, row.cells)), layout, options)) for row in rows)
    best = max(headers, key=lambda header: header.fitness)
    if best.columns.missing and layout.headless:
        first = next((row for row in head if sum(map(bool, row.cells)) >= len(layout.headless)), None)
        if first and _fits_headless(first.cells, layout):
            names = [*layout.headless, *[""] * (len(first.cells) - len(layout.headless))]
            return Header(first.number - 1, Columns(names, layout, options))
    return best


def _fits_headless(cells: Sequence[Any], layout: Layout) -> bool:
    ids = [cell for name, cell in zip(layout.headless, cells, strict=False) if name.endswith("_id")]
    return not any(cells[len(layout.headless) :]) and all(str(cell).isdigit() for cell in ids)


def table_rows(rows: Iterable[Cells], header: Header, *, ragged: bool = False) -> Iterator[Row]:
    """The rows below the header. Unless `ragged`, one of another width is a fault: its cells have shifted."""
    columns = header.columns
    if not columns.header:
        raise InputError("the file is empty; it needs a header and a row for each record")
    if missing := columns.missing:
        found = ", ".join(repr(name[:40]) for name in columns.header[:20])
        raise InputError(
            f"no column for `{'`, `'.join(missing)}` among {found}; "
            f"add it, or name it with --column {missing[0]}=NAME"
        )
    columns.accept()

    named = max(position for position, name in enumerate(columns.header, 1) if name)
    width = len(columns.header)
    for number, cells, fault in rows:
        if number <= header.number or cells == columns.header:  # Joined exports repeat their header.
            continue
        if ragged:
            cells = [*cells, *[""] * (named - len(cells))]
        elif fault is None and not named <= len(cells) <= width:
            fault = (
                f"the header has {width} cells and this row has {len(cells)}; "
                "give every column a cell, and put text that holds the separator in quotes"
            )
        yield Row(number, columns.fields(cells if any(cells[named:]) else cells[:named]), fault)


def delimited_rows(lines: Iterator[str], layout: Layout, options: ReadOptions) -> Iterator[Row]:
    """Reads CSV or TSV with the separator that makes the best header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    head = list(islice(lines, HEAD_ROWS))
    headers = {mark: best_header(list(_split(head, mark)), layout, options) for mark in _DELIMITERS}
    delimiter = max(headers, key=lambda mark: headers[mark].fitness)
    header = headers[delimiter]
    separators = max(len(header.columns.header) - 1, 1)
    for row in table_rows(_split(chain(head, lines), delimiter), header):
        title = row.fields.get("title", "")
        # An opening quote that an inch sign closes, rows later, is valid CSV.
        if "\n" in title and title.count(delimiter) >= separators:
            yield row._replace(
                fault="a quote in the title is not closed, and takes in the next rows; close it"
            )
        else:
            yield row


def _split(lines: Iterable[str], delimiter: str) -> Iterator[Cells]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            extent = f" from here to row {reader.line_num}" if reader.line_num > number else ""
            remedy = 'close each quote, and write a quote inside quotes as ""'
            yield Cells(number, [], f"the text{extent} is not valid CSV ({error}); {remedy}")
        else:
            if any(cells):
                yield Cells(number, cells)
