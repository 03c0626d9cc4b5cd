"""Verdicts as a file: one row for each decision. A plain table of existing matches is such a file too."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from matching.errors import InputError
from matching.files.columns import Layout
from matching.files.formats.sources import read_rows, row_error, source_name
from matching.files.formats.tables import Row
from matching.files.names import LISTING_NAMES
from matching.files.options import ReadOptions
from matching.files.writing import Cell, unguarded, write_table
from matching.messages import listing_from_mapping
from matching.messages.values import read_text, read_time
from matching.verdicts.records import KEPT_FIELDS, Decision, Kind, ListingKey, Verdict, check_format

log = logging.getLogger(__name__)

COLUMNS = ("seller", "listing_id", "verdict", "product_id", "by", "at", "audited", *KEPT_FIELDS, "format")

_LAYOUT = Layout(
    "listings",
    {
        **LISTING_NAMES,
        "listing_id": "",
        "id": "offer_id",  # In a table of matches, a `sku` is as likely to be the retailer's own.
        "product_id": "",
        "verdict": "decision",
        "match": "label is_match",
        "by": "reviewer decided_by",
        "at": "decided_at",
    },
    required=(("id", "product_id"), ("listing_id", "product_id"), ("url", "product_id")),
)
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("is", "1", "true", "yes"), "is"),
    **dict.fromkeys(("is_not", "is not", "not", "0", "false", "no"), "is_not"),
    "none": "none",
}


def read_verdicts(
    path: str | Path, options: ReadOptions | None = None, *, by: str = "import"
) -> dict[ListingKey, Verdict]:
    """Refuses the whole file for one bad row. `by` is who decided, where a row does not say."""
    path = Path(path)
    return verdicts_of_rows(path, read_rows(path, _LAYOUT, options or ReadOptions()), by)


def read_own_verdicts(path: Path) -> dict[ListingKey, Verdict]:
    """Reads a file that is about to be written again, and refuses one that would lose something by that."""
    rows = list(read_rows(path, _LAYOUT, ReadOptions()))
    if not all(row.fault or (row.fields.keys() == set(COLUMNS) and _decides(row)) for row in rows):
        raise InputError(
            f"{path} is not as shelfmatch writes it, so saving there could lose some of it; "
            f"copy it into a new file with `shelfmatch verdicts import {path} --verdicts NEW`"
        )
    return verdicts_of_rows(path, rows, "import")


def verdicts_of_rows(path: Path, rows: Iterable[Row], by: str) -> dict[ListingKey, Verdict]:
    verdicts: dict[ListingKey, Verdict] = {}
    undecided = 0
    for row in rows:
        if row.fault:
            raise row_error(path, row, row.fault)
        if not _decides(row):
            undecided += 1
            continue
        try:
            _add(row, verdicts, by)
        except InputError as error:
            raise row_error(path, row, error) from None
    if undecided:
        message = "%s: rows passed over for naming no product: %d (the verdict `none` says there is none)"
        log.warning(message, source_name(path), undecided)
    return verdicts


def write_verdicts(path: Path | None, verdicts: Iterable[Verdict]) -> None:
    write_table(path, COLUMNS, (row for verdict in verdicts for row in _rows(verdict)))


def _rows(verdict: Verdict) -> Iterator[list[Cell]]:
    for decision in verdict.decisions:
        is_of_listing = decision.title == verdict.listing.get("title")
        fields = verdict.listing if is_of_listing else {"title": decision.title or ""}
        at = decision.at.isoformat().replace("+00:00", "Z")
        decided = [decision.kind, decision.product_id, decision.by, at, decision.audited]
        yield [*verdict.key, *decided, *map(fields.get, KEPT_FIELDS), verdict.format]


def _decides(row: Row) -> bool:
    # An empty product id alone may only mean that nobody has looked yet.
    return any(read_text(row.fields.get(name)) for name in ("product_id", "verdict"))


def _add(row: Row, verdicts: dict[ListingKey, Verdict], by: str) -> None:
    fields = row.fields
    if written := str(fields.get("format") or "") if "verdict" in fields else "":
        if not re.fullmatch("[0-9]{1,9}", written):
            raise InputError(f"`format` is {written!r:.40}; write 1, or remove the column")
        check_format(int(written))
        fields = {name: unguarded(cell) if isinstance(cell, str) else cell for name, cell in fields.items()}
        with suppress(TypeError, ValueError):  # As scraped text, 12.345 would be ambiguous.
            fields["price"] = float(fields.get("price", ""))
    if isinstance(fields.get("listing"), dict):  # A match event.
        fields = fields["listing"] | fields

    has_title = bool((read_text(fields.get("title")) or "").strip())
    # Beside a `listing_id`, an `id` numbers the rows.
    listing_id = fields.get("listing_id", fields.get("id"))
    listing = listing_from_mapping(fields | {"id": listing_id} | ({} if has_title else {"title": "?"}))
    decision = _decision(fields, by)
    before = verdicts.get((listing.seller, listing.id)) or Verdict(listing.seller, listing.id)
    settled = before.standing.product_id
    if not fields.get("at") and decision.kind == "is" and settled not in (None, decision.product_id):
        raise InputError(f"an earlier row gives this listing the product {settled!r}; keep one of them")
    verdicts[before.key] = before.deciding(decision, listing if has_title else None)


def _decision(fields: dict[str, object], by: str) -> Decision:
    given = fields.get("verdict", fields.get("match", "is"))
    word = "" if given is None else str(given).strip().lower().removesuffix(".0")
    if word not in _KINDS:
        raise InputError(f"the verdict is {word!r:.40}; write is, is_not or none")
    product_id, name, audited, when = (
        read_text(fields.get(column)) or None for column in ("product_id", "by", "audited", "at")
    )
    decision = Decision.now(_KINDS[word], product_id, name or by, audited)
    if when is None:
        return decision
    if (at := read_time(when)) is None:
        raise InputError(f"the time {when!r:.40} is unreadable; write it like 2027-01-02T09:30:00Z")
    return structs.replace(decision, at=at)
