"""A table in Redis.

The whole table is one hash: `head`, `manifest`, and a field `block:<category>#<shard>` for each block.
Eviction, a flush and a restart from a snapshot therefore take all of it or none of it.
"""

from collections.abc import Container, Mapping
from typing import Any, NamedTuple

import msgspec
import redis

from workers.cache.blocks import Changes, digest

# Part of each key, so that releases that lay the cache out differently each keep their own.
LAYOUT = 1
LEASE_MS = 3000


class Edition(msgspec.Struct, frozen=True):
    """A topic as it stood at one offset."""

    topic_id: str
    version: int

    def includes(self, other: "Edition") -> bool:
        return self.topic_id == other.topic_id and self.version >= other.version


class Head(msgspec.Struct, frozen=True):
    """What the cached blocks add up to."""

    edition: Edition
    records: int
    categories: int
    unreadable: int
    """Keys that are left out because their newest record is unusable."""
    changed_at: float
    """The Kafka time of the newest record, in seconds."""


class Snapshot(NamedTuple):
    head: Head
    manifest: dict[str, bytes]
    """Each block's digest, by its name."""
    fetched: dict[bytes, bytes]
    """The blocks that the reader did not have yet, by digest."""


class Store:
    """Each call is a few round trips, is never retried here, and may raise redis.RedisError."""

    def __init__(self, client: redis.Redis, namespace: str, table: str) -> None:
        self.key = f"{namespace}shelfmatch:v{LAYOUT}:{table}"
        self._lease = f"{self.key}:copier"
        # The client's annotations cover its asyncio twin as well, and fit neither.
        self._redis: Any = client

    def head(self) -> Head | None:
        """None if the table is not in Redis."""
        return _decode_head(self._redis.hget(self.key, "head"))

    def size(self) -> tuple[int, int]:
        """The number of blocks, and the bytes that Redis spends on the table."""
        blocks = max(0, self._redis.hlen(self.key) - len(("head", "manifest")))
        return blocks, self._redis.memory_usage(self.key, samples=0) or 0

    def read(self, known: Container[bytes]) -> Snapshot | None:
        """The table, fetching only blocks whose digest is not `known`. None if it is lost or damaged."""
        fetched: dict[bytes, bytes] = {}
        while True:
            encoded_head, encoded_manifest = self._redis.hmget(self.key, ["head", "manifest"])
            if (head := _decode_head(encoded_head)) is None:
                return None
            try:
                manifest = msgspec.msgpack.decode(encoded_manifest or b"", type=dict[str, bytes])
            except (msgspec.DecodeError, UnicodeDecodeError):
                break
            wanted = {name: d for name, d in manifest.items() if d not in known and d not in fetched}
            if wanted:
                blocks = self._redis.hmget(self.key, [f"block:{name}" for name in wanted])
                fetched |= {digest(block): block for block in blocks if block}
            if all(d in fetched for d in wanted.values()):
                return Snapshot(head, manifest, fetched)
            # Either the copier published in between, and the next round needs little, or a block is bad.
            if self.head() == head:
                break
        self._redis.unlink(self.key)  # The copier takes that as loss, and rebuilds.
        return None

    def publish(
        self, head: Head, manifest: Mapping[str, bytes], changes: Changes, *, over: Head | None, whole: bool
    ) -> bool:
        """Writes a version at once, unless Redis no longer holds `over`. `whole` drops what was there."""
        fields = {f"block:{name}": block for name, block in changes.written.items()}
        fields |= {"head": msgspec.json.encode(head), "manifest": msgspec.msgpack.encode(manifest)}
        with self._redis.pipeline() as transaction:
            try:
                transaction.watch(self.key)
                if _decode_head(transaction.hget(self.key, "head")) != over:
                    return False
                transaction.multi()
                if whole:
                    transaction.unlink(self.key)
                elif changes.removed:
                    transaction.hdel(self.key, *(f"block:{name}" for name in changes.removed))
                transaction.hset(self.key, mapping=fields)
                transaction.execute()
            except redis.WatchError:
                return False
        return True

    def claim(self, worker: str) -> bool:
        """Takes or renews the job of copying. That only saves work: `publish` is safe with two copiers."""
        if self._redis.get(self._lease) == worker.encode():
            return bool(self._redis.pexpire(self._lease, LEASE_MS))
        return bool(self._redis.set(self._lease, worker, nx=True, px=LEASE_MS))

    def release(self, worker: str) -> None:
        if self._redis.get(self._lease) == worker.encode():
            self._redis.delete(self._lease)


def _decode_head(encoded: bytes | None) -> Head | None:
    try:
        return msgspec.json.decode(encoded or b"", type=Head)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
