"""A command's result as a table: aligned for a person, or in a file."""

from collections.abc import Sequence
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from matching.files import write_table
from matching.files.writing import Cell
from workers.terminal import printable, say

_WIDEST = 70


def show_table(
    output: Path | None, header: Sequence[str], rows: Sequence[Sequence[Cell]], empty: str = ""
) -> None:
    """`empty` is said when there is no row."""
    if output:
        write_table(output, header, rows)
    elif rows:
        places = [max(map(_decimals, column)) for column in zip(*rows, strict=True)]
        lines = [list(map(_text, row, places)) for row in (header, *rows)]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        numeric = [
            any(isinstance(cell, int | float) for cell in column) for column in zip(*rows, strict=True)
        ]
        for line in lines:
            cells = zip(line, widths, numeric, strict=True)
            print("  ".join(t.rjust(w) if right else set_cell_size(t, w) for t, w, right in cells).rstrip())
    if empty and not rows:
        say(empty)


def _decimals(cell: Cell) -> int:
    """At least two, as prices have."""
    return max(2, len(f"{cell:f}".rstrip("0").partition(".")[2])) if isinstance(cell, float) else 0


def _text(cell: Cell, decimals: int) -> str:
    if isinstance(cell, float):
        return f"{cell:.{decimals}f}"
    text = "" if cell is None else printable(str(cell))
    return text if cell_len(text) <= _WIDEST else set_cell_size(text, _WIDEST - 3) + "..."
