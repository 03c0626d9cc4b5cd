"""The page's events, from a file."""

import logging
from collections.abc import Iterable

from matching import InputError
from matching.messages import Event, UnusableRecordError, match_event
from matching.verdicts import ListingKey
from workers.review.desk import Desk
from workers.verdicts.events import listing_of

log = logging.getLogger(__name__)


class FileFeed:
    """Stands in for the workers too, by answering a listing again when its verdict changes."""

    def __init__(self, desk: Desk, events: Iterable[Event]) -> None:
        self._desk = desk
        desk.correct = self._correct
        decided: dict[ListingKey, Event] = {}
        usable = nameless = 0
        for event in events:
            key = event.seller, event.listing_id
            decided.pop(key, None)
            if event.reason != "withdrawn" and not _has_own_id(event):
                nameless += 1
                continue
            usable += 1
            desk.backlog.offer(event)
            if event.reason != "withdrawn" and key in desk.store.verdicts:
                decided[key] = event
        remedy = "a verdict needs one, so give each listing an `id` or a `url`, and run `match` again"
        if nameless and not usable:
            raise InputError(f"no listing of these events has an id of its own; {remedy}")
        if nameless:
            log.warning("listings left out for having no id of their own: %d; %s", nameless, remedy)
        self._answer_again(list(decided.values()))

    def step(self) -> None:
        try:
            self._desk.store.refresh()
            self._desk.trouble = None
        except InputError as problem:
            self._desk.trouble = str(problem)

    def close(self) -> None:
        """Each verdict was saved when it was made."""

    def _correct(self, key: ListingKey) -> None:
        if case := self._desk.backlog.case(key):
            self._answer_again([case.event])

    def _answer_again(self, events: list[Event]) -> None:
        matcher, listings = self._desk.matcher, list(map(listing_of, events))
        for listing, match in zip(listings, matcher.match(listings, self._desk.store.verdicts), strict=True):
            self._desk.backlog.offer(match_event(listing, match, matcher.version))


def _has_own_id(event: Event) -> bool:
    try:
        listing = listing_of(event)
    except UnusableRecordError:
        return False
    return (listing.seller, listing.id) == (event.seller, event.listing_id)
