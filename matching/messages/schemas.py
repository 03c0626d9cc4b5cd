"""JSON Schemas of the messages, derived from the types that read and write them."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from matching.messages.events import EVENT_SCHEMA, Event
from matching.messages.listings import ListingMessage
from matching.messages.products import MAX_PRODUCT_ID, PRODUCT_FIELDS

_FILLED = {"not": {"enum": [None, ""]}}


def message_schemas() -> dict[str, dict[str, Any]]:
    """By name. Those of listings and products say what to send; shelfmatch itself forgives more."""
    listing = _schema("Listing", ListingMessage)
    listing["properties"]["title"]["pattern"] = r"\S"
    listing["anyOf"] = [{"required": [name], "properties": {name: _FILLED}} for name in ("id", "url")]

    product_id = Annotated[str, Meta(min_length=1, max_length=MAX_PRODUCT_ID)] | int
    product = {
        "$schema": listing["$schema"],
        "title": "Product",
        "description": "One entry of the catalog. Other fields are kept and never influence matching.",
        "type": "object",
        "properties": {name: listing["properties"][name] for name in PRODUCT_FIELDS}
        | {"id": msgspec.json.schema(product_id)},
        "required": ["id", "title"],
    }

    event = _schema("Match event", Event)
    event["properties"]["schema"] = {"const": EVENT_SCHEMA}
    event["properties"]["listing"] = {"type": ["object", "null"]}
    event["if"] = {"properties": {"status": {"const": "matched"}}}
    event["then"] = {"properties": {"product_id": {"type": "string"}}}
    event["else"] = {"properties": {"product_id": {"type": "null"}}}
    return {"listing": listing, "product": product, "event": event}


def _schema(title: str, message: type) -> dict[str, Any]:
    _, parts = msgspec.json.schema_components([message])
    root = {"$schema": "https://json-schema.org/draft/2020-12/schema", **parts.pop(message.__name__)}
    return root | {"title": title} | ({"$defs": parts} if parts else {})
