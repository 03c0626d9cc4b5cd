"""A table cut into blocks, so that a change rewrites only the block that holds it."""

import hashlib
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Raw, Struct, msgpack

from workers.kafka.tables import Record

# A category is split in two each time that its blocks would average more records than this.
BLOCK_RECORDS = 512


class _Contents(Struct):
    keys: list[bytes]
    records: list[Raw]


class Changes(NamedTuple):
    written: dict[str, bytes]
    removed: list[str]


def digest(block: bytes) -> bytes:
    return hashlib.blake2b(block, digest_size=12).digest()


def records_of(block: bytes, record_type: type[Record], held: Iterable[Record] = ()) -> list[Record]:
    """A record that equals one of `held` is that very object, so that two versions share their memory."""
    encoded, decode = _unpack(block).records, msgpack.Decoder(record_type).decode
    if known := {msgpack.encode(record): record for record in held}:
        return [known.get(bytes(record)) or decode(record) for record in encoded]
    return list(map(decode, encoded))


def _unpack(block: bytes) -> _Contents:
    return msgpack.decode(zlib.decompress(block), type=_Contents)


class Blocks:
    """Every record of a table, kept compressed. `put` and `delete` collect edits, and `pack` applies them."""

    def __init__(self) -> None:
        self.digests: dict[str, bytes] = {}
        self.sizes: Counter[str] = Counter()
        """The number of records in each category."""
        self._packed: dict[str, bytes] = {}
        self._shards: dict[str, int] = {}
        self._category: dict[bytes, str] = {}
        self._names: dict[str, str] = {}
        self._edits: defaultdict[str, dict[bytes, Raw | None]] = defaultdict(dict)

    def __len__(self) -> int:
        return len(self._category)

    def put(self, key: bytes, category: str, record: object) -> None:
        if key in self._category:
            self.delete(key)
        # One string for each category, and not one for each of a million records.
        self._category[key] = self._names.setdefault(category, category)
        self.sizes[category] += 1
        self._edits[category][key] = Raw(msgpack.encode(record))

    def delete(self, key: bytes) -> None:
        category = self._category.pop(key, None)
        if category is not None:
            self.sizes[category] -= 1
            self._edits[category][key] = None

    def pack(self) -> Changes:
        """Applies the edits, and returns the blocks that differ as a result."""
        before = dict(self.digests)
        while self._edits:
            self._pack_category(*self._edits.popitem())
        return Changes(
            written={
                name: self._packed[name] for name, now in self.digests.items() if before.get(name) != now
            },
            removed=[name for name in before if name not in self.digests],
        )

    def _pack_category(self, category: str, edits: dict[bytes, Raw | None]) -> None:
        shards = self._shards.get(category, 1)
        if self.sizes[category] > shards * BLOCK_RECORDS:
            # Every record is dealt out again. Blocks never merge, so a size near the limit cannot flap.
            kept = {k: r for shard in range(shards) for k, r in self._take(f"{category}#{shard}").items()}
            edits = {**kept, **edits}
            while self.sizes[category] > shards * BLOCK_RECORDS:
                shards *= 2
        self._shards[category] = shards

        by_shard: defaultdict[int, dict[bytes, Raw | None]] = defaultdict(dict)
        for key, record in edits.items():
            by_shard[zlib.crc32(key) % shards][key] = record
        for shard, shard_edits in by_shard.items():
            name = f"{category}#{shard}"
            edited = {**self._take(name), **shard_edits}
            self._store(name, {key: record for key, record in edited.items() if record is not None})

        if not self.sizes[category]:
            del self.sizes[category], self._shards[category], self._names[category]

    def _take(self, name: str) -> dict[bytes, Raw]:
        if self.digests.pop(name, None) is None:
            return {}
        contents = _unpack(self._packed.pop(name))
        return dict(zip(contents.keys, contents.records, strict=True))

    def _store(self, name: str, records: dict[bytes, Raw]) -> None:
        if records:
            # Sorted, so that the same records make the same block and a rebuild costs workers nothing.
            keys = sorted(records)
            contents = _Contents(keys, [records[key] for key in keys])
            self._packed[name] = zlib.compress(msgpack.encode(contents), level=1)
            self.digests[name] = digest(self._packed[name])
