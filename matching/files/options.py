"""What the user says about their files: other column names, and an encoding."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from matching.errors import InputError
from matching.files.names import ALL_FIELDS

Side = Literal["catalog", "listings"]
_SIDES: tuple[Side, ...] = get_args(Side)


class ColumnChoice(NamedTuple):
    """Read `field` from `column`, in the files of these sides that have such a column."""

    sides: tuple[Side, ...]
    field: str
    column: str


@dataclass(frozen=True, eq=False)
class ReadOptions:
    """Serves all files of one command. Labels count as listings."""

    columns: tuple[ColumnChoice, ...] = ()
    encodings: dict[Side, str] = field(default_factory=dict)
    found: set[ColumnChoice] = field(default_factory=set, init=False)
    """The choices that some file has answered to so far."""

    @classmethod
    def parse(cls, columns: Iterable[str] | None = None, encoding: str | None = None) -> "ReadOptions":
        """From texts like `title=Bezeichnung` or `catalog.id=SKU`, and `cp1252` or `catalog=cp1252`."""
        encodings: dict[Side, str] = {}
        for part in encoding.split(",") if encoding else ():
            side, _, name = part.strip().rpartition("=")
            try:
                io.TextIOWrapper(io.BytesIO(), name)
            except (LookupError, ValueError):
                raise InputError(f"unknown encoding {name!r}; give one such as cp1252 or cp1251") from None
            encodings |= dict.fromkeys(_sides(side), name)
        return cls(tuple(map(_column_choice, columns or ())), encodings)

    def check_columns_found(self) -> None:
        """Call once every file is open: a mistyped column name would otherwise go unnoticed."""
        for choice in self.columns:
            if choice not in self.found:
                raise InputError(
                    f"--column {choice.field}={choice.column}: no file has a column {choice.column!r}; "
                    "check its spelling"
                )


def _column_choice(text: str) -> ColumnChoice:
    target, _, column = text.partition("=")
    side, _, name = target.strip().lower().rpartition(".")
    if not column.strip():
        raise InputError(f"--column {text}: write it as FIELD=NAME, for example title=Bezeichnung")
    if name not in ALL_FIELDS:
        raise InputError(f"--column {text}: {name!r} is not a field; the fields are {', '.join(ALL_FIELDS)}")
    return ColumnChoice(_sides(side), name, column.strip())


def _sides(name: str) -> tuple[Side, ...]:
    sides = tuple(side for side in _SIDES if name in (side, ""))
    if not sides:
        raise InputError(f"{name!r} names no file; write catalog or listings")
    return sides
