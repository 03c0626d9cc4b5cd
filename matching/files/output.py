"""Output files that appear whole or not at all."""

import gzip
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from matching.errors import InputError
from matching.files.formats.sources import split_sheet
from matching.replacing import replacing


def check_not_an_input(output: Path | None, inputs: Iterable[Path | None]) -> None:
    if output is None or not output.is_file():
        return
    for path in filter(None, inputs):
        source = Path("/dev/stdin") if str(path) == "-" else split_sheet(path)[0]
        if source.exists() and source.samefile(output):
            raise InputError(f"{output} is also an input, and would be overwritten; write to another file")


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A stream that replaces the file if the block ends well. None and `-` are stdout; `.gz` compresses."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with ExitStack() as stack:
        try:
            is_special = path.exists() and not path.is_file()  # A pipe or a device cannot be replaced.
            stream = stack.enter_context(path.open("wb") if is_special else replacing(path.resolve()))
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}; choose another place") from None
        if path.suffix.lower() == ".gz":
            stream = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 3, stream, mtime=0)))
        yield stream
