"""Matching a batch, and turning the outcome into records."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from matching import Listing, Match, Matcher, ShelfmatchError
from matching.messages import WITHDRAWN, UnusableRecordError, encode_event, match_event
from matching.verdicts import Verdicts
from workers.kafka.cluster import MAX_MESSAGE_BYTES
from workers.settings import Topics
from workers.stream.arrivals import Arrival
from workers.stream.dead_letters import Refused, encode_dead_letter
from workers.stream.outbox import Records

log = logging.getLogger(__name__)

# What the client adds to a record's key and value when it measures it, with room to spare.
RECORD_OVERHEAD = 100
MAX_EVENT_BYTES = MAX_MESSAGE_BYTES - RECORD_OVERHEAD


class MatcherBroken(ShelfmatchError):
    """The matcher fails whatever it is given, so carrying on would turn every listing into a dead letter."""


@dataclass(slots=True)
class Answers:
    """The outcome of a batch: a match for each of `arrivals`, and the messages that get none."""

    arrivals: list[Arrival]
    matches: list[Match]
    refused: list[Refused]

    def where(self, kept: Sequence[bool]) -> "Answers":
        return Answers(list(compress(self.arrivals, kept)), list(compress(self.matches, kept)), self.refused)


def prove_working(matcher: Matcher) -> None:
    """Matches a listing that cannot be at fault. That also compiles whatever is not compiled yet."""
    try:
        matcher.match([Listing(title="Acme X100 camera 16 GB black", id="1", brand="Acme", price=99.0)])
    except Exception as error:
        log.exception("the matcher failed on a known-good listing")
        raise MatcherBroken(
            f"the matcher fails even on a known-good listing ({error!r}), so the worker stops and "
            "nothing is lost; check the model and the rules, or go back to the last release"
        ) from error


def answer(arrivals: list[Arrival], matcher: Matcher, verdicts: Verdicts) -> Answers:
    """Answers in order. A listing that makes the matcher raise is refused alone."""
    offers = [arrival.listing for arrival in arrivals if arrival.listing.title]
    try:
        matches = matcher.match(offers, verdicts) if offers else []
    except MemoryError:
        raise
    except Exception as error:
        return _isolate(arrivals, matcher, verdicts, error)
    if len(offers) < len(arrivals):
        of_offers = iter(matches)
        matches = [next(of_offers) if arrival.listing.title else WITHDRAWN for arrival in arrivals]
    return Answers(arrivals, matches, [])


def _isolate(arrivals: list[Arrival], matcher: Matcher, verdicts: Verdicts, error: Exception) -> Answers:
    if middle := len(arrivals) // 2:
        one, other = (answer(half, matcher, verdicts) for half in (arrivals[:middle], arrivals[middle:]))
        return Answers(
            one.arrivals + other.arrivals, one.matches + other.matches, one.refused + other.refused
        )
    prove_working(matcher)
    [arrival] = arrivals
    where = arrival.source
    log.error("the matcher failed on partition %d offset %d: %r", where.partition, where.offset, error)
    return Answers([], [], [arrival.refused(UnusableRecordError("matcher_error", repr(error)))])


def encode(answers: Answers, topics: Topics, model: str, catalog_version: int) -> tuple[Records, Answers]:
    """The records to publish, and the answers that they hold. An event too large for Kafka is refused."""
    keys = [arrival.key for arrival in answers.arrivals]
    events = [
        encode_event(match_event(it.listing, match, model, catalog_version, it.source, it.received_at))
        for it, match in zip(answers.arrivals, answers.matches, strict=True)
    ]
    if events and max(map(len, keys)) + max(map(len, events)) > MAX_EVENT_BYTES:
        fits = [len(key) + len(event) <= MAX_EVENT_BYTES for key, event in zip(keys, events, strict=True)]
        answers.refused += [
            _too_large(answers.arrivals[at], events[at]) for at, ok in enumerate(fits) if not ok
        ]
        answers, keys, events = answers.where(fits), list(compress(keys, fits)), list(compress(events, fits))
    letters = [encode_dead_letter(topics.listings, refused) for refused in answers.refused]
    return {topics.matches: zip(keys, events, strict=True), topics.dead_letters: letters}, answers


def _too_large(arrival: Arrival, event: bytes) -> Refused:
    problem = f"its event would have {len(event):,} bytes, too many for Kafka; send a smaller listing"
    return arrival.refused(UnusableRecordError("too_large", problem))
