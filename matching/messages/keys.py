"""The key of a listing and of its events: `<seller>/<listing id>`."""

from matching.messages.limits import MAX_TEXT


def event_key(seller: str, listing_id: str) -> bytes:
    return f"{seller.replace('%', '%25').replace('/', '%2F')}/{listing_id}".encode()


def parse_event_key(key: bytes | None) -> tuple[str, str] | None:
    """The seller and the listing id, or None if no listing can have this key."""
    try:
        escaped, _, listing_id = (key or b"").decode().partition("/")
    except UnicodeDecodeError:
        return None
    seller = escaped.replace("%2F", "/").replace("%25", "%")
    if not seller or not listing_id.strip() or max(len(seller), len(listing_id)) > MAX_TEXT:
        return None
    return (seller, listing_id) if event_key(seller, listing_id) == key else None
