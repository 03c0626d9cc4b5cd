"""What the two homes of verdicts, a file and a topic, have in common."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

from matching.verdicts import ListingKey, Verdict

Edit = Callable[[], list[Verdict]]
"""Looks at the store and returns the verdicts to write. One with no decisions is deleted."""


class Store(ABC):
    """Threads may share it, and other processes may write to the same place."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.verdicts: dict[ListingKey, Verdict] = {}
        self.on_change: Callable[[Verdict], None] = lambda verdict: None
        """Told of each verdict that changes, whoever changed it."""
        self._lock = threading.Lock()

    def __getitem__(self, key: ListingKey) -> Verdict:
        return self.verdicts.get(key) or Verdict(*key)

    def refresh(self) -> None:
        """Takes in what others have written."""
        with self._lock:
            self._read()

    def change(self, edit: Edit) -> list[Verdict]:
        """Stores what `edit` returns. Nobody writes between its look and that; it may be called again."""
        with self._lock:
            return self._change(edit)

    def prepare(self) -> None:
        """Proves that it can be written to, and spares the first change the set-up."""
        self.change(lambda: [])

    @abstractmethod
    def _read(self) -> None: ...

    @abstractmethod
    def _change(self, edit: Edit) -> list[Verdict]: ...

    def _take(self, verdicts: Iterable[Verdict]) -> None:
        for verdict in verdicts:
            if verdict != self[verdict.key]:
                if verdict.decisions:
                    self.verdicts[verdict.key] = verdict
                else:
                    self.verdicts.pop(verdict.key, None)
                self.on_change(verdict)
