"""Events as files. A table is for people, and has the listing's and the product's titles side by side."""

import io
import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from matching.catalog import Catalog
from matching.errors import InputError
from matching.files.formats.sources import open_bytes, source_name
from matching.files.writing import Cell, is_table, write_json, write_table
from matching.messages import Event, decode_event, encode_event
from matching.messages.values import read_text

EVENT_COLUMNS = (
    *("seller", "listing_id", "title", "status", "product_id", "confidence", "reason"),
    *("price", "currency", "in_stock", "candidate_id", "candidate_title", "candidate_price"),
    *("related_product_id", "relation", "pack_factor", "comparable_price", "observed_at", "url", "model"),
    "similar_ids",
)


class _Shown(msgspec.Struct):
    """A listing's other fields are passed on unread, and may hold a number such as 1e999."""

    title: str | None = None
    url: object = None


def write_events(path: Path | None, events: Iterable[Event], catalog: Catalog) -> None:
    """Writes JSON Lines, or the JSON array or table that the file's name asks for. None is stdout."""
    if is_table(path):
        write_table(path, EVENT_COLUMNS, (_row(event, catalog) for event in events))
    else:
        write_json(path, map(encode_event, events))


def read_events(path: Path) -> Iterator[Event]:
    """The events in a JSON Lines file, or on standard input for `-`."""
    try:
        with open_bytes(path) as stream:
            lines = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)))
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _event_in(line, number)
    except OSError as error:
        raise InputError(f"{source_name(path)}: {error.strerror or error}; check the path") from None
    except (InputError, UnicodeError, EOFError, zlib.error) as error:
        raise InputError(
            f"{source_name(path)}: {error}; give the JSON Lines that `shelfmatch match` writes"
        ) from None


def _event_in(line: str, number: int) -> Event:
    try:
        return decode_event(line.encode())
    except InputError as error:
        raise InputError(f"line {number:,}: {error}") from None


def _row(event: Event, catalog: Catalog) -> list[Cell]:
    listing = msgspec.json.decode(event.listing, type=_Shown | None) or _Shown()
    best = catalog[event.candidates[0].product_id] if event.candidates else None
    related = event.related
    return [
        event.seller,
        event.listing_id,
        listing.title,
        event.status,
        event.product_id,
        event.confidence,
        event.reason,
        event.price,
        event.currency,
        event.in_stock,
        *((best.id, best.title, best.price) if best else [None] * 3),
        *(msgspec.structs.astuple(related) if related else [None] * 4),
        event.observed_at.isoformat().replace("+00:00", "Z") if event.observed_at else None,
        read_text(listing.url),
        event.model,
        "|".join(found.product_id for found in event.similar) if event.similar else None,
    ]
