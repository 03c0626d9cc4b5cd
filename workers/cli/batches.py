"""A file of listings in batches, with a word on stderr about whatever of it goes unused."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from matching import Catalog, InputError, Listing
from matching.files import ReadOptions, read_listings
from matching.files.columns import unused_columns
from workers.terminal import say

_NAMED_COLUMNS = 20


class Batches:
    """The first batch is read at once, since it shows most faults of a file before any work is done."""

    def __init__(self, path: Path, options: ReadOptions, size: int, *, row_ids: bool, strict: bool) -> None:
        self._bad_rows, self._size = 0, size
        self._unreadable: Counter[str] = Counter()
        self._examples: dict[str, Listing] = {}
        self._rows = read_listings(path, options, row_ids=row_ids, on_bad_row=None if strict else self._skip)
        self._first = list(islice(self._rows, size))
        if self._first:
            options.check_columns_found()
        elif self._bad_rows:
            raise InputError("no row is a usable listing; correct the rows named above")

    def __iter__(self) -> Iterator[list[Listing]]:
        batch = self._first
        while batch:
            for listing in batch:
                for name in listing.unreadable:
                    self._unreadable[name] += 1
                    self._examples.setdefault(name, listing)
            yield batch
            batch = list(islice(self._rows, self._size))

    def summarise(self, outcome: str, also_used: Iterable[str] = ()) -> None:
        if self._first:
            _name_unused("not used for matching", unused_columns(_fields_of(self._first[0]), also_used))
        for name, count in self._unreadable.items():
            listing = self._examples[name]
            say(
                f"`{name}` was ambiguous or unreadable in {count:,} of the listings and counts as absent, "
                f"such as {_fields_of(listing).get(name)!r:.60} in listing {listing.id:.60}"
            )
        say(outcome + (f"; bad rows skipped: {self._bad_rows:,}" if self._bad_rows else ""))

    def _skip(self, error: InputError) -> None:
        self._bad_rows += 1
        say(f"skipped {error}")


def name_unused_catalog_columns(catalog: Catalog, also_used: Iterable[str] = ()) -> None:
    others = dict.fromkeys(name for product in catalog if product.extra for name in product.extra)
    _name_unused("catalog columns not used for matching", unused_columns(others, also_used))


def _name_unused(what: str, columns: list[str]) -> None:
    """A price or a condition under an unknown name would otherwise be lost without a word."""
    if columns:
        names = ", ".join(f"{name!r:.40}" for name in columns[:_NAMED_COLUMNS])
        more = ", ..." * (len(columns) > _NAMED_COLUMNS)
        say(f"{what}: {names}{more}; if one holds a field, map it, as in --column price=NAME")


def _fields_of(listing: Listing) -> dict[str, object]:
    return dict(json.loads(bytes(listing.received)))
