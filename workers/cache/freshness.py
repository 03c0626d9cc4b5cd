"""How old a copy of a topic may be."""

import math
import threading
from collections import deque

from workers.cache.store import Edition

# After this long without word from Kafka, nothing is known about the topic.
BLIND_SECONDS = 10.0
# The part of its grace that a change may use up before it is live, if resting is what delays it.
RESTING_SHARE = 0.4


class Freshness:
    """Turns sightings of a topic's end into the oldest edition that a worker may still answer from.

    A change gets `grace` seconds to go live. What was already there at the first sighting gets none,
    nor does what appeared while nobody was looking. Times are the caller's, in seconds.
    """

    def __init__(self, grace: float) -> None:
        self._grace = grace
        self._lock = threading.Lock()
        self._seen_at = -math.inf
        self._due: Edition | None = None
        self._coming: deque[tuple[float, Edition]] = deque()

    def see(self, edition: Edition, now: float) -> None:
        with self._lock:
            newest = self._newest()
            if newest is None or now - self._seen_at > BLIND_SECONDS or not edition.includes(newest):
                self._require(edition)
            elif edition != newest:
                self._coming.append((now + self._grace, edition))
            self._seen_at = now

    def end_grace(self) -> None:
        """For when the changes seen so far are not on their way, because the cache is down or lost."""
        with self._lock:
            self._require(self._newest())

    def due(self, now: float) -> Edition | None:
        """The edition that a copy must include, or None if Kafka has not been heard from lately."""
        with self._lock:
            while self._coming and self._coming[0][0] <= now:
                self._due = self._coming.popleft()[1]
            return self._due if now - self._seen_at <= BLIND_SECONDS else None

    def rest_after(self, building: float) -> float:
        """How long to leave the CPU to the stream after a build that took so long.

        Twice as long, if there is time: a change can wait for one build, the rest and another build.
        """
        return max(0.0, min(2 * building, RESTING_SHARE * self._grace - 2 * building))

    def newest(self) -> Edition | None:
        """The last edition seen, due or not."""
        with self._lock:
            return self._newest()

    def _newest(self) -> Edition | None:
        return self._coming[-1][1] if self._coming else self._due

    def _require(self, edition: Edition | None) -> None:
        self._due = edition
        self._coming.clear()
