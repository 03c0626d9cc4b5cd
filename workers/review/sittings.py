"""What is remembered about each browser that has the page open."""

import secrets
import threading
import time
from collections import OrderedDict, deque
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from matching.verdicts import ListingKey

MAX_SITTINGS = 500
MAX_UNDO = 100
HOLD_SECONDS = 120
"""For this long, a listing on one reviewer's screen is kept from the others."""


class Notice(NamedTuple):
    tone: Literal["done", "problem"]
    text: str


class Step(NamedTuple):
    """A decision that can be undone, and the verdict's revision after it. A skip has no revision."""

    key: ListingKey
    revision: str | None


@dataclass(eq=False)
class Sitting:
    reviewer: str
    id: str = field(default_factory=secrets.token_urlsafe)
    token: str = field(default_factory=secrets.token_urlsafe)
    """Each form repeats it, which another site's form cannot."""
    skipped: set[ListingKey] = field(default_factory=set)
    steps: deque[Step] = field(default_factory=lambda: deque(maxlen=MAX_UNDO))
    finished: int = 0
    notice: Notice | None = None
    showing: ListingKey | None = None
    shown_at: float = 0.0

    def show(self, key: ListingKey | None) -> None:
        self.showing, self.shown_at = key, time.monotonic()


class Sittings:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_id: OrderedDict[str, Sitting] = OrderedDict()

    def resume(self, sitting_id: str, reviewer: str) -> Sitting:
        """The sitting with this id, or a new one."""
        with self._lock:
            sitting = self._by_id.get(sitting_id)
            if sitting is None or sitting.reviewer != reviewer:
                sitting = Sitting(reviewer)
            self._by_id[sitting.id] = sitting
            self._by_id.move_to_end(sitting.id)
            if len(self._by_id) > MAX_SITTINGS:
                self._by_id.popitem(last=False)
            return sitting

    def held_by_others(self, own: Sitting) -> dict[ListingKey, str]:
        """The listings on other screens, with who is looking."""
        since = time.monotonic() - HOLD_SECONDS
        with self._lock:
            others = [sitting for sitting in self._by_id.values() if sitting is not own]
        return {other.showing: other.reviewer for other in others if other.showing and other.shown_at > since}
