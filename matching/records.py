"""What goes into the matcher: the retailer's products and competitors' listings."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from msgspec import Raw, Struct, ValidationError, convert, structs

from matching.errors import InputError


class Product(Struct, frozen=True, gc=False, omit_defaults=True):
    """One entry of the retailer's catalog."""

    id: str
    title: str
    brand: str | None = None
    category: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    price: float | None = None
    currency: str | None = None
    description: str | None = None
    extra: dict[str, str] | None = None
    """Other columns, which never influence matching."""


class Listing(Struct, frozen=True, gc=False):
    """One offer of a competitor, with its fields already read: `price` is a number, `currency` a code."""

    title: str
    id: str = ""
    seller: str = "unknown"
    brand: str | None = None
    category: str | None = None
    gtin: str | None = None
    mpn: str | None = None
    price: float | None = None
    currency: str | None = None
    condition: str | None = None
    description: str | None = None
    url: str | None = None
    in_stock: bool | None = None
    scraped_at: datetime | None = None
    unreadable: tuple[str, ...] = ()
    """Optional fields that were given, could not be read, and count as absent."""
    received: Raw = Raw(b"null")
    """The JSON object as it arrived, which the event passes on."""


@contextmanager
def naming_wrong_types(records: Iterable[Listing] | Iterable[Product]) -> Iterator[None]:
    """If the block fails, name a field of the wrong type. Checking beforehand would slow every call."""
    try:
        yield
    except (TypeError, ValueError, AttributeError):
        for record in records:
            try:
                convert(structs.asdict(record), type(record))
            except ValidationError as wrong:
                raise InputError(f"{type(record).__name__.lower()} {record.title!r}: {wrong}") from None
        raise
