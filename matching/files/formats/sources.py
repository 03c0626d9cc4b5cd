"""Opening a file of any supported format as a stream of rows."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matching.errors import InputError
from matching.files.columns import Layout
from matching.files.formats.json_files import json_document_rows, json_lines_rows
from matching.files.formats.tables import Row, delimited_rows
from matching.files.options import ReadOptions

_WORKBOOKS = (".xlsx", ".xlsm")
_UNSUPPORTED = (".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".xml", ".zip", ".bz2", ".xz", ".zst")
_GZIP_START = b"\x1f\x8b"
_ZIP_START = b"PK\x03\x04"


def source_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def row_error(path: Path, row: Row, cause: object) -> InputError:
    return InputError(f"{source_name(path)}, row {row.number}: {cause}")


def format_suffix(path: Path) -> str:
    """`.csv` for both `a.CSV` and `a.csv.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def split_sheet(path: Path) -> tuple[Path, str]:
    """`book.xlsx#Prices` names a file and one of its sheets."""
    name, _, sheet = path.name.rpartition("#")
    return (path.with_name(name), sheet) if name.lower().endswith(_WORKBOOKS) else (path, "")


def read_rows(path: Path, layout: Layout, options: ReadOptions) -> Iterator[Row]:
    """The records of a file, or of standard input for `-`. Raises InputError if the whole is unusable."""
    try:
        yield from _rows(path, layout, options)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            near = error.object[max(error.start - 20, 0) : error.end + 10].decode("ascii", "replace")
            cause = f"it is not {error.encoding.upper()} text (near {near!r})"
        else:
            cause = str(error)
        raise InputError(
            f"{source_name(path)}: {cause}; save it as plain UTF-8, or name its encoding, "
            f"as in --encoding {layout.side}=cp1252"
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{source_name(path)}: it is cut short or damaged; get it again") from None
    except OSError as error:
        raise InputError(f"{source_name(path)}: {error.strerror or error}; check the path") from None
    except InputError as error:
        raise InputError(f"{source_name(path)}: {error}") from None


def _rows(path: Path, layout: Layout, options: ReadOptions) -> Iterator[Row]:
    path, sheet = split_sheet(path)
    suffix = format_suffix(path)
    if suffix in _UNSUPPORTED:
        raise InputError(f"{suffix} files cannot be read; use CSV, TSV, JSON Lines, JSON, xlsx or gzip")
    if path.suffix.lower() in _WORKBOOKS:
        from matching.files.formats.workbooks import workbook_rows  # openpyxl is slow to import.

        yield from workbook_rows(path, sheet, layout, options)
        return

    with open_bytes(path) as stream:
        start = stream.peek(1024)
        if start.startswith(_ZIP_START):
            raise InputError("it is a workbook or a zip archive; give it as a .xlsx file, or unpack it")
        encoding = options.encodings.get(layout.side) or json.detect_encoding(start)
        opening = "" if suffix in (".csv", ".tsv") else start.decode(encoding, "ignore").lstrip()[:1]
        text = io.TextIOWrapper(stream, encoding)
        if opening == "[" or suffix == ".json":
            yield from json_document_rows(text, opening == "[", layout, options)
        elif opening == "{" or suffix in (".jsonl", ".ndjson"):
            yield from json_lines_rows(text, layout, options)
        else:
            yield from delimited_rows(text, layout, options)


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """A file's content, or standard input's for `-`, unpacked if it is gzip."""
    with open(sys.stdin.fileno(), "rb", closefd=False) if str(path) == "-" else path.open("rb") as stream:
        yield gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(_GZIP_START) else stream
