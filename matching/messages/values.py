"""Single fields as scrapers write them. Each reader gives None for a value that it cannot read."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from matching.messages.objects import whole_characters

_EXACT_FLOATS = 2**53
_HOST = re.compile(r"\s*(?:[A-Za-z][A-Za-z0-9+.-]*:)?//(?:[^/?#]*@)?(\[[^\]/]+\]|[^/?#:\s]+)")
_NOT_A_LETTER = re.compile(r"[\s_.!-]")
_UNIX_TIME = re.compile(r"[0-9]{9,13}(?:\.[0-9]+)?")
_BELIEVABLE_YEARS = range(2000, 2100)

_IN_STOCK = "true yes y 1 instock instoreonly onlineonly limitedavailability available madetoorder"
_OUT_OF_STOCK = (
    "false no n 0 outofstock soldout discontinued backorder preorder presale reserved "
    "unavailable notavailable notinstock"
)
_AVAILABILITY = dict.fromkeys(_IN_STOCK.split(), True) | dict.fromkeys(_OUT_OF_STOCK.split(), False)


def read_text(value: object) -> str | None:
    """Text, or a number where text belongs: 8841 and 8841.0 are both "8841"."""
    if isinstance(value, str):
        return whole_characters(value)
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, float) and abs(value) < _EXACT_FLOATS:
        return str(value).removesuffix(".0")
    return None


def read_host(url: str) -> str | None:
    found = _HOST.match(url)
    return found[1].lower() if found else None


@lru_cache(maxsize=256)
def read_availability(value: str | float) -> bool | None:
    """Whether the offer can be bought now, from a boolean or a schema.org ItemAvailability."""
    word = str(value).removesuffix(".0").rstrip("/ ").rpartition("/")[2].removeprefix("schema:")
    return None if word.startswith("-") else _AVAILABILITY.get(_NOT_A_LETTER.sub("", word).lower())


@lru_cache(maxsize=1024)
def read_time(value: str | float) -> datetime | None:
    """A time in UTC, from ISO 8601 (UTC unless it has an offset) or Unix seconds or milliseconds."""
    try:
        if isinstance(value, str) and not _UNIX_TIME.fullmatch(value):
            time = datetime.fromisoformat(value.strip().removesuffix(" UTC"))
            time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        else:
            number = float(value)
            time = datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    except (ValueError, OverflowError, OSError):
        return None
    return time if time.year in _BELIEVABLE_YEARS else None
