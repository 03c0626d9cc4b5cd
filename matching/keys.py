"""Sets of 32-bit hashes for compiled code. A search seldom branches, which would cost more than reading."""

from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Records, compiled, int64

SPREAD = 0x2545F4914F6CDD1D
"""Multiplying by it spreads a number over 64 bits."""


class SortedKeys(NamedTuple):
    padded: Array
    """The keys, and after them the highest number, at which every search stops."""
    directory: Array
    """Where the keys with each value of the leading bits start."""
    shift: int

    @property
    def keys(self) -> Array:
        return self.padded[:-1]


def sorted_keys(keys: Array) -> SortedKeys:
    """Index `keys`, which are ascending and well spread."""
    bits = max(len(keys).bit_length(), 1)
    padded = np.append(keys.astype(np.uint32, copy=False), np.uint32(0xFFFFFFFF))
    firsts = np.arange(1 << bits, dtype=np.uint32) << np.uint32(32 - bits)
    return SortedKeys(padded, padded.searchsorted(firsts).astype(np.int32), 32 - bits)


@compiled
def position_of(known: SortedKeys, key: int) -> int:
    """The key's position, or else the number of keys."""
    keys, position = known.padded, int64(known.directory[key >> known.shift])
    position += keys[position] < key
    position += keys[position] < key
    while keys[position] < key:
        position += 1
    return position if keys[position] == key else len(keys) - 1


def places_in(known: Array, keys: Array) -> Array:
    """The position of each key among the ascending `known`, or -1."""
    places = known.searchsorted(keys)
    found = known[np.minimum(places, len(known) - 1)] == keys if len(known) else False
    return np.where(found, places, -1)


_NOTE = np.dtype([("key", np.uint32), ("page", np.uint32), ("place", np.int64)])


def notebook(keys: int) -> Records:
    """Remembers where each of up to `keys` keys first came. Turning to a new page, from 1 on, empties it."""
    return np.zeros(1 << (16 * keys).bit_length(), _NOTE)


@compiled
def first_place(notes: Records, page: int, key: int, place: int) -> int:
    """Where `key` first came on this page, which is `place` if it is new."""
    note = notes[_slot(notes, page, key)]
    note.place = note.place if note.page == page else place
    note.key, note.page = key, page
    return int(note.place)


@compiled
def noted_place(notes: Records, page: int, key: int) -> int:
    """Where `key` first came on this page, or -1."""
    note = notes[_slot(notes, page, key)]
    return int(note.place if note.page == page else -1)


@compiled
def _slot(notes: Records, page: int, key: int) -> int:
    slot = (int64(key) * 0x2545F491 >> 20) & (len(notes) - 1)
    while (notes[slot].page == page) * (notes[slot].key ^ key):
        slot = (slot + 1) & (len(notes) - 1)
    return slot
