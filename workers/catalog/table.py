"""The records of the `catalog` topic."""

from functools import lru_cache

from matching import InputError, Product, block_name
from matching.messages import decode_product
from workers.kafka.tables import Table


def _decode(key: bytes, value: bytes) -> Product:
    product = decode_product(value)
    # Under another key, compaction could keep two records of one product, and its tombstone would miss it.
    if product.id.encode() != key:
        raise InputError(f"the product's id is {product.id!r}, which is not its key; key it by its id")
    return product


_block_name = lru_cache(maxsize=16_384)(block_name)

CATALOG = Table(
    "catalog",
    Product,
    _decode,
    block=lambda product: _block_name(product.category),
    repeating=("brand", "category", "currency"),
)
