"""What waits for a person: the listings in doubt, and a random sample of the matched ones."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Container
from typing import NamedTuple

from matching import Catalog
from matching.messages import Event, decode_event, encode_event
from matching.verdicts import (
    Audit,
    Entry,
    Estimate,
    Filters,
    ListingKey,
    Queue,
    Verdict,
    audits_in,
    estimate_precision,
    usefulness,
)
from workers.verdicts.events import listing_of
from workers.verdicts.store import Store

SAMPLE_SIZE = 2000
MAX_OPENED = 2000
MAX_FILTER_CHOICES = 300


class Case(NamedTuple):
    """A listing in front of a reviewer."""

    event: Event
    audited: str | None
    """The product that was published, if the listing was drawn for the audit."""

    @property
    def key(self) -> ListingKey:
        return self.event.seller, self.event.listing_id

    def after(self, event: Event) -> "Case":
        """Under another title, it is no longer the match that was drawn."""
        is_offered = self.audited and event.reason != "withdrawn"
        is_same = is_offered and listing_of(event).title == listing_of(self.event).title
        return Case(event, self.audited if is_same else None)


class Summary(NamedTuple):
    in_doubt: int
    sampled: int
    sellers: list[tuple[str, int]]
    categories: list[tuple[str, int]]


class Backlog:
    """It follows from the events and the verdicts alone, so nothing of it is stored. Threads may share it."""

    def __init__(self, catalog: Catalog, store: Store, limit: int) -> None:
        self.catalog = catalog
        self._store = store
        self._lock = threading.RLock()
        self._doubts, self._sample = Queue(limit), Queue(SAMPLE_SIZE)
        # Each listing draws one lot however often it is scraped, and the highest lots are the sample.
        self._salt = secrets.token_hex()
        self._opened: OrderedDict[ListingKey, Case] = OrderedDict()
        self._audits: dict[ListingKey, Audit] = {}
        for verdict in store.verdicts.values():
            self._follow(verdict)
        store.on_change = self._follow

    def offer(self, event: Event) -> None:
        """Takes a listing's newest event."""
        key = event.seller, event.listing_id
        with self._lock:
            self._doubts.remove(key)
            self._sample.remove(key)
            if key in self._opened:
                self._opened[key] = self._opened[key].after(event)
            if event.status == "review" and self._is_in_doubt(event, self._store[key]):
                self._doubts.put(
                    Entry(usefulness(key, event), key, self._category(event), encode_event(event))
                )
            elif event.status == "matched" and event.reason != "verdict":
                lot = hash(f"{self._salt}{key}")
                if self._sample.has_room_for(lot) and _is_unchecked(event, self._store[key]):
                    self._sample.put(Entry(lot, key, "", encode_event(event)))

    def first_in_doubt(self, filters: Filters, passed_over: Container[ListingKey]) -> Case | None:
        with self._lock:
            entry = next((e for e in self._doubts.entries(filters) if e.key not in passed_over), None)
            return self._open(Case(decode_event(entry.event), None)) if entry else None

    def first_sampled(self, passed_over: Container[ListingKey]) -> Case | None:
        with self._lock:
            event = next(
                (decode_event(e.event) for e in self._sample.entries() if e.key not in passed_over), None
            )
            return self._open(Case(event, event.product_id)) if event else None

    def case(self, key: ListingKey) -> Case | None:
        """A listing that was shown lately, or is in doubt, with its newest event."""
        with self._lock:
            if key in self._opened:
                return self._open(self._opened[key])
            entry = self._doubts.get(key)
            return self._open(Case(decode_event(entry.event), None)) if entry else None

    def summary(self, filters: Filters) -> Summary:
        with self._lock:
            doubts = self._doubts
            sellers, categories = (
                sorted(pair for pair in counts.most_common(MAX_FILTER_CHOICES) if pair[0])
                for counts in (doubts.sellers, doubts.categories)
            )
            return Summary(doubts.count(filters), self._sample.count(), sellers, categories)

    def estimate(self) -> Estimate:
        with self._lock:
            return estimate_precision(self._audits.values())

    def _open(self, case: Case) -> Case:
        self._opened[case.key] = case
        self._opened.move_to_end(case.key)
        if len(self._opened) > MAX_OPENED:
            self._opened.popitem(last=False)
        return case

    def _follow(self, verdict: Verdict) -> None:
        key = verdict.key
        with self._lock:
            self._audits.pop(key, None)
            self._audits.update((key, audit) for audit in audits_in([verdict]))
            if entry := self._doubts.get(key) or self._sample.get(key):
                self.offer(decode_event(entry.event))
            elif key in self._opened:
                self.offer(self._opened[key].event)

    def _is_in_doubt(self, event: Event, verdict: Verdict) -> bool:
        """The event may predate the verdict. A settled listing is not in doubt, whatever its price."""
        if not verdict.decisions:
            return True
        standing = verdict.standing
        if event.reason == "lapsed":
            is_delisted = standing.product_id is not None and standing.product_id not in self.catalog
            return is_delisted or verdict.title != listing_of(event).title
        is_rejected = any(first.product_id in standing.excluded for first in event.candidates[:1])
        return not standing.is_final and not is_rejected

    def _category(self, event: Event) -> str:
        """The retailer's own if possible, since each seller names categories in its own way."""
        best = event.candidates[0].product_id if event.candidates else ""
        return (best in self.catalog and self.catalog[best].category) or listing_of(event).category or ""


def _is_unchecked(event: Event, verdict: Verdict) -> bool:
    standing = verdict.standing
    return not standing.is_final and event.product_id not in standing.excluded
