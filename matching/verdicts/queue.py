"""Which listings a person should look at first."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from msgspec import Struct

from matching.answers import Match
from matching.messages import Event, event_key
from matching.verdicts.records import ListingKey

AUDIT_EVERY = 5
"""One in this many listings that a person is shown is a random match, while audits are due."""
MAX_BYTES = 500_000_000
"""Scrapers may pass whole pages through, so a limit on entries alone would not bound the memory."""
_LEAST_DOUBT = 0.02


def usefulness(key: ListingKey, answer: Match | Event) -> float:
    """Higher where a verdict is worth more. What was settled and has lapsed comes first.

    The rest is a lottery, in which the nearer a listing's confidence is to 0.75, the better its chances.
    Verdicts there, a little under the threshold, teach the model most.
    Sorting by that alone would put look-alikes together, such as ties between twins, which teach little.
    """
    lot = int.from_bytes(blake2b(event_key(*key), digest_size=4).digest()) / 2**32
    doubt = max(9.5 * answer.confidence**3 * (1 - answer.confidence), _LEAST_DOUBT)
    return float(lot ** (1 / doubt) + (answer.reason == "lapsed"))


class Filters(NamedTuple):
    """An empty one admits all."""

    seller: str = ""
    category: str = ""


EVERYTHING = Filters()


class Entry(Struct, frozen=True, order=True, gc=False):
    """Kept from the garbage collector, whose pass over a full queue would hold up a page."""

    worth: float
    key: ListingKey
    category: str
    event: bytes
    """Still encoded, which takes a fraction of the memory."""

    @property
    def filters(self) -> set[Filters]:
        """Those that admit it."""
        return {Filters(seller, category) for seller in ("", self.key[0]) for category in ("", self.category)}


class Queue:
    """One entry for each listing, the worthiest first. When it is full, the least worthy one goes."""

    def __init__(self, limit: int) -> None:
        self.sellers: Counter[str] = Counter()
        self.categories: Counter[str] = Counter()
        self._limit = limit
        self._entries: dict[ListingKey, Entry] = {}
        self._ascending: dict[Filters, list[Entry]] = {}
        self._bytes = 0

    def get(self, key: ListingKey) -> Entry | None:
        return self._entries.get(key)

    def entries(self, filters: Filters = EVERYTHING) -> Iterator[Entry]:
        return reversed(self._ascending.get(filters, ()))

    def count(self, filters: Filters = EVERYTHING) -> int:
        return len(self._ascending.get(filters, ()))

    def has_room_for(self, worth: float) -> bool:
        return len(self._entries) < self._limit or worth > self._ascending[EVERYTHING][0].worth

    def put(self, entry: Entry) -> None:
        self.remove(entry.key)
        self._entries[entry.key] = entry
        self._tally(entry, +1)
        for filters in entry.filters:
            insort(self._ascending.setdefault(filters, []), entry)
        while len(self._entries) > self._limit or self._bytes > MAX_BYTES:
            self.remove(self._ascending[EVERYTHING][0].key)

    def remove(self, key: ListingKey) -> None:
        if entry := self._entries.pop(key, None):
            self._tally(entry, -1)
            for filters in entry.filters:
                entries = self._ascending[filters]
                del entries[bisect_left(entries, entry)]
                if not entries:
                    del self._ascending[filters]

    def _tally(self, entry: Entry, change: int) -> None:
        self._bytes += change * len(entry.event)
        for counts, name in ((self.sellers, entry.key[0]), (self.categories, entry.category)):
            counts[name] += change
            if not counts[name]:
                del counts[name]
