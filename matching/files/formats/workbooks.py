"""Reading xlsx workbooks."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from matching.errors import InputError
from matching.files.columns import Layout
from matching.files.formats.tables import HEAD_ROWS, Cells, Row, best_header, table_rows
from matching.files.options import ReadOptions


def workbook_rows(path: Path, sheet_name: str, layout: Layout, options: ReadOptions) -> Iterator[Row]:
    """The rows of the named sheet, or of the only visible one that has the columns needed."""
    # These are about styles and extensions that would be lost on saving, and nothing is saved.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            sheets = [
                sheet
                for sheet in book.worksheets
                if (sheet.title == sheet_name if sheet_name else sheet.sheet_state == "visible")
            ]
            if not sheets:
                raise InputError(f"no sheet is named {sheet_name!r}; there are {', '.join(book.sheetnames)}")
            headers = {s: best_header(list(islice(_cells(s), HEAD_ROWS)), layout, options) for s in sheets}
            usable = [sheet.title for sheet in sheets if not headers[sheet].columns.missing]
            if len(usable) > 1:
                raise InputError(
                    f"the sheets {', '.join(usable)} could each be meant; name one as '{path}#{usable[0]}'"
                )
            sheet = max(sheets, key=lambda sheet: headers[sheet].fitness)
            yield from table_rows(_cells(sheet), headers[sheet], ragged=True)
    except (BadZipFile, KeyError, ParseError, ValueError):
        raise InputError("it is damaged, encrypted or not a workbook; save it again as xlsx or CSV") from None


def _cells(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_value(cell) for cell in row]
        if any(cells):
            yield Cells(number, cells)


def _value(cell: Any) -> str | float:
    """A cell as text, except a fraction: as text, 1.299 could be taken for thousands."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return str(unescape(value)).strip()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float) and not value.is_integer():
        return value
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        shape = cell.number_format  # 00000 is how a spreadsheet keeps an id's leading zeros.
        return str(int(value)).zfill(0 if shape.strip("0") else len(shape))
    return str(value).lower()
