"""A table's records in a worker, in as little memory as two versions side by side allow."""

import sys
from collections.abc import Iterator
from itertools import chain
from typing import Any, Generic

from msgspec.structs import force_setattr

from workers.cache.blocks import records_of
from workers.cache.store import Snapshot
from workers.kafka.tables import Record, Table


class Records(Generic[Record]):
    def __init__(self, table: Table[Record]) -> None:
        self.by_digest: dict[bytes, list[Record]] = {}
        self._table = table
        self._manifest: dict[str, bytes] = {}

    def __iter__(self) -> Iterator[Record]:
        return chain.from_iterable(self.by_digest.values())

    def update(self, snapshot: Snapshot) -> bool:
        """Whether anything changed. The snapshot must have been read knowing `by_digest`."""
        held = self.by_digest
        self.by_digest = {
            digest: held.get(digest) or self._decode(snapshot.fetched[digest], self._manifest.get(name, b""))
            for name, digest in snapshot.manifest.items()
        }
        self._manifest = snapshot.manifest
        return self.by_digest.keys() != held.keys()

    def _decode(self, block: bytes, predecessor: bytes) -> list[Record]:
        records: list[Any] = records_of(block, self._table.record_type, self.by_digest.get(predecessor, ()))
        for name in self._table.repeating:
            for record in records:
                if text := getattr(record, name):
                    force_setattr(record, name, sys.intern(text))
        return records
