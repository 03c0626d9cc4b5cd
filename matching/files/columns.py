"""Which column of a file holds which field."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matching.errors import InputError
from matching.files.names import LABEL_NAMES, LISTING_NAMES, PRODUCT_NAMES
from matching.files.options import ReadOptions, Side
from matching.messages.currencies import currencies_of

_IN_BRACKETS = re.compile(r"[(\[](.{1,4})[)\]]\s*\Z")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Layout:
    """A kind of file: its fields with their other names, and the sets of fields that can make a header."""

    side: Side
    names: Mapping[str, str]
    required: tuple[tuple[str, ...], ...]
    headless: tuple[str, ...] = ()
    """The columns of such a file when it has no header. Those named `..._id` hold whole numbers."""


PRODUCTS = Layout("catalog", PRODUCT_NAMES, (("id", "title"),))
LISTINGS = Layout("listings", LISTING_NAMES, (("title",),))
LABELS = Layout(
    "listings",
    LABEL_NAMES,
    required=(
        ("title", "product_id"),
        ("id", "product_id", "match"),
        ("external_name", "internal_name", "match"),
        ("title", "cluster_id", "cluster_label"),
    ),
    headless=("offer_id", "title", "vendor_id", "cluster_id", "cluster_label", "category_id", "category"),
)


class Columns:
    """A header, read against a layout. Known columns take their field's name, and the rest keep their own."""

    def __init__(self, header: Sequence[str], layout: Layout, options: ReadOptions) -> None:
        self.header = header
        self._layout, self._options = layout, options
        self._plain = [_plain_name(name) for name in header]
        self._choices = [
            choice
            for choice in options.columns
            if layout.side in choice.sides
            and choice.field in layout.names
            and _plain_name(choice.column) in self._plain
        ]
        self.positions = self._find_fields()
        self.keys = self._name_columns()
        self._copies = [
            (field, self.keys[position])
            for field, positions in self.positions.items()
            for position in positions
            if self.keys[position] != field
        ]
        self._currency = self._currency_of_prices()

    def _find_fields(self) -> dict[str, list[int]]:
        chosen = {choice.field: [self._plain.index(_plain_name(choice.column))] for choice in self._choices}
        taken = {positions[0] for positions in chosen.values()}
        usual = {}
        for field, others in self._layout.names.items():
            names = [name.replace("_", "") for name in (field, *others.split())]
            positions = [self._plain.index(name) for name in names if name in self._plain]
            # A column chosen for one field stays the title too, since nothing works without one.
            positions = [p for p in positions if p not in taken] or (positions if field == "title" else [])
            if positions:
                # Shops keep EANs and UPCs in columns of their own, and fill one of them.
                usual[field] = positions if field == "gtin" else positions[:1]
        return usual | chosen

    def _name_columns(self) -> list[str]:
        fields = {positions[0]: field for field, positions in self.positions.items()}
        keys, used = [], set(self._layout.names)
        for position, name in enumerate(self.header):
            key = fields.get(position)
            if key is None:
                key = name or f"column {position + 1}"
                if key in used:
                    key = f"{key} (column {position + 1})"
            keys.append(key)
            used.add(key)
        return keys

    def _currency_of_prices(self) -> str | None:
        """The currency that a header such as `Price (EUR)` names."""
        for position in self.positions.get("price", ()):
            unit = _IN_BRACKETS.search(unicodedata.normalize("NFKC", self.header[position]))
            if unit and len(codes := currencies_of(unit[1])) == 1:
                return min(codes)
        return None

    @property
    def missing(self) -> list[str]:
        """The fewest fields that would make this a complete header."""
        lacks = (
            [field for field in fields if field not in self.positions] for fields in self._layout.required
        )
        return min(lacks, key=len)

    def accept(self) -> None:
        """Takes this as the file's header, unless it is ambiguous."""
        for field, (position, *_) in self.positions.items():
            if self._plain.count(self._plain[position]) > 1:
                raise InputError(
                    f"two columns are named like {self.header[position]!r}; keep one for `{field}`"
                )
        self._options.found.update(self._choices)

    def fields(self, cells: Iterable[object]) -> dict[str, Any]:
        fields = dict(zip(self.keys, cells, strict=False))
        for field, key in self._copies:
            if not fields.get(field):
                fields[field] = fields.get(key)
        if self._currency and not fields.get("currency"):
            fields["currency"] = self._currency
        return fields


def unused_columns(keys: Iterable[str], also_used: Iterable[str] = ()) -> list[str]:
    """Those of a listing's keys that nothing reads. Every column of barcodes is read."""
    used = set(map(_plain_name, [*LISTING_NAMES, *LISTING_NAMES["gtin"].split(), *also_used]))
    return [key for key in keys if _plain_name(key) not in used]


def _plain_name(name: str) -> str:
    """`Product Name` gives `productname`, and `Price (EUR)` gives `price`."""
    name = unicodedata.normalize("NFKC", name)
    if (unit := _IN_BRACKETS.search(name)) and currencies_of(unit[1]):
        name = name[: unit.start()]
    return _NOT_ALPHANUMERIC.sub("", name.casefold()) or name.strip()
