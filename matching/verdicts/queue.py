"""Which listings a person should look at first."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from matching.answers import Match
from matching.messages import Event
from matching.verdicts.records import ListingKey

MAX_BYTES = 500_000_000
"""Scrapers may pass whole pages through, so a limit on entries alone would not bound the memory."""


def usefulness(answer: Match | Event) -> float:
    """Higher where a verdict is worth more: first what was settled and has lapsed, then what is in doubt."""
    if answer.reason == "lapsed":
        return 2.0
    return 1 - abs(2 * answer.confidence - 1)


class Entry(NamedTuple):
    worth: float
    key: ListingKey
    category: str
    event: bytes
    """Still encoded, which takes a fraction of the memory."""

    @property
    def seller(self) -> str:
        return self.key[0]


class Queue:
    """One entry for each listing, the worthiest first. When it is full, the least worthy one goes."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.sellers: Counter[str] = Counter()
        self.categories: Counter[str] = Counter()
        self._ascending: list[Entry] = []
        self._entries: dict[ListingKey, Entry] = {}
        self._bytes = 0

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[Entry]:
        return reversed(self._ascending)

    def get(self, key: ListingKey) -> Entry | None:
        return self._entries.get(key)

    def count(self, seller: str = "", category: str = "") -> int:
        """The entries of this seller and category. An empty one stands for all."""
        if seller and category:
            return sum([entry.category == category and entry.key[0] == seller for entry in self._ascending])
        return self.sellers[seller] if seller else self.categories[category] if category else len(self)

    def has_room_for(self, worth: float) -> bool:
        return len(self) < self.limit or worth > self._ascending[0].worth

    def put(self, entry: Entry) -> None:
        self.remove(entry.key)
        insort(self._ascending, entry)
        self._entries[entry.key] = entry
        self._count(entry, +1)
        while len(self) > self.limit or self._bytes > MAX_BYTES:
            self.remove(self._ascending[0].key)

    def remove(self, key: ListingKey) -> None:
        if entry := self._entries.pop(key, None):
            del self._ascending[bisect_left(self._ascending, entry)]
            self._count(entry, -1)

    def _count(self, entry: Entry, change: int) -> None:
        self._bytes += change * len(entry.event)
        for counts, name in ((self.sellers, entry.seller), (self.categories, entry.category)):
            counts[name] += change
            if not counts[name]:
                del counts[name]
