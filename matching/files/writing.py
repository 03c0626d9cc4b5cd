"""Tables and JSON as files. Scraped text stays text: no formulas and no escape codes."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import msgspec

from matching.errors import InputError
from matching.files.formats.sources import format_suffix
from matching.files.output import open_output

Cell = str | float | bool | None

_TABLES = (".csv", ".tsv", ".xlsx")
_JSON = (".jsonl", ".ndjson", ".json")
_UNWRITABLE = (".xls", ".xlsm", ".ods", ".parquet", ".xml", ".html", ".zip")
_XLSX_ROWS = 1_048_576
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
# JSON must escape only the first 32 control characters, and some terminals obey the second 32 too.
_C1_CONTROLS = re.compile(rb"\xc2([\x80-\x9f])")
# Also after a semicolon, where a spreadsheet set for decimal commas starts a new cell.
_FORMULA = re.compile(r"\A(?=\s*[-=+@＝＋－＠])|(?<=;)(?=[\s\"]*[-=+@])")
_GUARD = re.compile(r"\A'(?=\s*[-=+@＝＋－＠])|(?<=;)'(?=[\s\"]*[-=+@])")


def unguarded(cell: str) -> str:
    """A cell that `write_table` wrote as CSV, without the quotes that kept it from being a formula."""
    return _GUARD.sub("", cell)


def is_table(path: Path | None) -> bool:
    return _suffix(path) in _TABLES


def write_table(path: Path | None, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Writes CSV, or the TSV, xlsx, JSON Lines or JSON that the file's name asks for. None is stdout."""
    suffix = _suffix(path)
    if suffix in _JSON:
        write_json(path, (msgspec.json.encode(dict(zip(header, row, strict=True))) for row in rows))
        return
    with open_output(path) as stream:
        if suffix == ".xlsx":
            _write_workbook(stream, chain([header], rows))
        else:
            text = codecs.getwriter("utf-8")(stream)
            writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",", lineterminator="\n")
            writer.writerows([_csv_cell(cell) for cell in row] for row in chain([header], rows))


def write_json(path: Path | None, records: Iterable[bytes]) -> None:
    """Writes encoded records one to a line, and inside an array if the file's name ends in `.json`."""
    records = (_C1_CONTROLS.sub(_escaped, record) if 0xC2 in record else record for record in records)
    with open_output(path) as stream:
        if _suffix(path) == ".json":
            stream.write(b"[")
            stream.writelines((b",\n" if place else b"\n") + record for place, record in enumerate(records))
            stream.write(b"\n]\n")
        else:
            stream.writelines(record + b"\n" for record in records)


def _suffix(path: Path | None) -> str:
    suffix = format_suffix(path) if path else ""
    if suffix in _UNWRITABLE:
        raise InputError(f"cannot write {suffix} files; end the name in {', '.join(_JSON + _TABLES)}")
    return suffix


def _escaped(control: re.Match[bytes]) -> bytes:
    return b"\\u%04x" % ord(control[1])


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return _FORMULA.sub("'", _CONTROLS.sub(" ", cell))
    return str(cell).lower() if isinstance(cell, bool) else cell


def _write_workbook(stream: BinaryIO, rows: Iterable[Sequence[Cell]]) -> None:
    import openpyxl  # Slow to import.
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("shelfmatch")
    sheet.freeze_panes = "A2"

    def as_text(text: str) -> object:
        cell = WriteOnlyCell(sheet, _CONTROLS.sub(" ", text))
        cell.data_type = "s"
        return cell

    try:
        for number, row in enumerate(rows, 1):
            if number > _XLSX_ROWS:
                raise InputError(
                    f"a sheet holds at most {_XLSX_ROWS:,} rows; write CSV or JSON Lines instead"
                )
            sheet.append([as_text(cell) if isinstance(cell, str) else cell for cell in row])
    except BaseException:
        sheet.close()
        raise
    book.save(stream)
