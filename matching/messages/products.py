"""Reading and writing the catalog's products."""

from collections.abc import Mapping
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import astuple

from matching.messages.limits import MAX_RECORD_BYTES, MAX_TEXT, UnusableRecordError
from matching.messages.listings import check_identifier, required_title
from matching.messages.objects import decode_object, encode_object, whole_characters
from matching.messages.prices import read_price
from matching.messages.values import read_text
from matching.records import Product

PRODUCT_FIELDS: tuple[str, ...] = tuple(name for name in Product.__struct_fields__ if name != "extra")
MAX_PRODUCT_ID = 256
"""Characters. An event names many products, and has to fit in a Kafka message."""


_Filled = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]


class _Tidy(Struct, gc=False, forbid_unknown_fields=True):
    """A message with nothing to mend, as `catalog load` writes it. It is read five times as fast."""

    id: Annotated[str, Meta(max_length=MAX_PRODUCT_ID)]
    title: _Filled
    brand: _Filled | None = None
    category: _Filled | None = None
    gtin: _Filled | None = None
    mpn: _Filled | None = None
    price: float | None = None
    currency: _Filled | None = None
    description: _Filled | None = None


_decode_tidy = msgspec.json.Decoder(_Tidy).decode


def decode_product(payload: bytes) -> Product:
    """The product in a JSON message. Raises UnusableRecordError, and nothing else."""
    try:
        tidy = _decode_tidy(payload)
    except (ValueError, RecursionError):
        tidy = None
    if tidy is None or len(payload) > MAX_RECORD_BYTES or not (tidy.id.strip() and tidy.title.strip()):
        return product_from_mapping(decode_object(payload))
    tidy.price, tidy.currency, _ = read_price(tidy.price, tidy.currency)
    return Product(*astuple(tidy))


def product_from_mapping(fields: Mapping[str, object]) -> Product:
    """An unreadable optional field is absent. Other text and number fields are kept in `extra`."""
    product_id = read_text(fields.get("id"))
    if not product_id or not product_id.strip():
        raise UnusableRecordError("no_id", "`id` is missing, empty or not text; every product needs one")
    if len(product_id) > MAX_PRODUCT_ID:
        raise UnusableRecordError(
            "field_too_long", f"`id` has {len(product_id):,} characters; the limit is {MAX_PRODUCT_ID}"
        )
    check_identifier("id", fields["id"], product_id)
    title = required_title(fields)

    texts = {
        whole_characters(name): text
        for name, value in fields.items()
        if (text := read_text(value)) and (len(text) <= MAX_TEXT or name == "description")
    }
    given_price = fields.get("price")
    price, currency, _ = read_price(
        given_price if isinstance(given_price, float) else texts.get("price"), texts.get("currency")
    )
    return Product(
        id=product_id,
        title=title,
        brand=texts.get("brand"),
        category=texts.get("category"),
        gtin=texts.get("gtin"),
        mpn=texts.get("mpn"),
        price=price,
        currency=currency,
        description=texts.get("description"),
        extra={name: text for name, text in texts.items() if name not in PRODUCT_FIELDS} or None,
    )


def encode_product(product: Product) -> bytes:
    """The message that `decode_product` reads back as this product."""
    fields = msgspec.to_builtins(product)
    extra = fields.pop("extra", {})
    return encode_object(fields | extra)
